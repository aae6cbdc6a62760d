# Installs PostgreSQL with pgvector from conda-forge into a scratch folder, and starts it on a free
# loopback port. Sets SCRATCH and POSTGRES_URL. Both are gone when the calling script exits.

# Postgres refuses to run as root.
as_server_user() {
  if [ "$(id -u)" = 0 ]; then (cd / && runuser -u nobody -- "$@"); else "$@"; fi
}

stop_postgres() {
  if [ -f "$SCRATCH/data/postmaster.pid" ]; then
    as_server_user "$SCRATCH/postgres/bin/pg_ctl" -D "$SCRATCH/data" -m immediate -s stop
  fi
  rm -rf "$SCRATCH"
}

start_postgres() {
  if ! command -v micromamba >/dev/null; then
    echo "micromamba is needed to install PostgreSQL: https://mamba.readthedocs.io" >&2
    exit 1
  fi
  SCRATCH=$(mktemp -d /tmp/keelson-ci.XXXXXX)
  trap stop_postgres EXIT
  chmod 755 "$SCRATCH"

  echo "Installing PostgreSQL…"
  micromamba create -y -q -p "$SCRATCH/postgres" --override-channels -c conda-forge postgresql=18 pgvector
  local bin=$SCRATCH/postgres/bin port
  port=$(node -e 'const s = net.createServer().listen(0, "127.0.0.1", () => { console.log(String(s.address().port)); s.close() })')

  mkdir "$SCRATCH/data"
  if [ "$(id -u)" = 0 ]; then chown nobody "$SCRATCH/data"; fi
  # A locale that does not sort by bytes, as most servers have, so that no test leans on one that does.
  as_server_user "$bin/initdb" -D "$SCRATCH/data" -U keelson --auth=trust -E UTF8 --locale=C \
    --locale-provider=icu --icu-locale=en-US >/dev/null
  as_server_user "$bin/pg_ctl" -D "$SCRATCH/data" -l "$SCRATCH/data/log" -s -w \
    -o "-p $port -c listen_addresses=127.0.0.1 -c unix_socket_directories=''" start

  POSTGRES_URL=postgres://keelson@127.0.0.1:$port/postgres
  "$bin/psql" -q "$POSTGRES_URL" -c "create extension vector"
}
