packages:
  - packages/*
  - apps/*
  - tests/*

catalog:
  "@modelcontextprotocol/sdk": ^1.32.3
  better-sqlite3: ^12.11.1
  gpt-tokenizer: ^4.1.2
  kysely: ^0.28.21
  pg: ^8.23.1
  yaml: ^2.9.1
  zod: ^4.6.7

onlyBuiltDependencies:
  - better-sqlite3

ignoredBuiltDependencies:
  - esbuild
