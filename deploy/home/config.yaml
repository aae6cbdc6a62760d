# See docs/providers.md. The variables are set in deploy/.env.
providers:
  - name: openai
    baseUrl: https://api.openai.com/v1
    apiKeyEnv: OPENAI_API_KEY
