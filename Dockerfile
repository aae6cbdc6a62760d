# The full image has the compiler that SQLite needs where its binary cannot be downloaded.
FROM node:24-trixie AS build
WORKDIR /source
COPY . .
RUN npm run build && npm run pnpm -- --filter @keelson/cli deploy --prod --legacy /app

FROM node:24-trixie-slim
COPY --from=build /app /app
RUN ln -s /app/bin/keelson.js /usr/local/bin/keelson && install -d -o node -g node -m 700 /data
ENV KEELSON_HOME=/data
USER node
VOLUME /data
EXPOSE 7411
HEALTHCHECK CMD ["node", "-e", "fetch('http://127.0.0.1:7411/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["keelson"]
CMD ["serve", "--host", "0.0.0.0"]
