import type { Classifier } from "./classifier.js";
import {
  CLUSTER_CLIENTS,
  CONTAINER_ENGINES,
  type Grammar,
  listInvocations,
  matchGrammar,
  TERRAFORMS,
} from "./grammar.js";

const PUBLISHERS: Grammar = {
  "it publishes a package or an image": [
    {
      programs:
        "npm|pnpm|yarn|bun|deno|jsr|lerna|changeset|cargo|uv|poetry|hatch|pdm|flit|rye|maturin|vsce|ovsx|dart|flutter",
      verb: "^(?:run |npm |pub |workspace \\S+ )?publish",
    },
    { programs: "twine|cabal|stack|conan|anaconda|hf|huggingface-cli|setup\\.py", verb: "upload" },
    { programs: "gem|nuget|helm|pod|oras|crane|buf|choco", verb: "^(?:trunk )?push" },
    { programs: "mvnw?", verb: "deploy|release:perform" },
    { programs: "gradlew?|sbt|mix", verb: "(?:\\S*:|hex\\.)?publish(?!\\w*local)\\w*" },
    { programs: "semantic-release|release-it|np" },
    { programs: "goreleaser", verb: "release", unless: /^--(?:snapshot|skip.publish)/ },
    { programs: CONTAINER_ENGINES, verb: "^(?:image |manifest |compose )?push" },
    { programs: CONTAINER_ENGINES, verb: "build|bake", with: /^--push$/ },
  ],
  "it withdraws a published package, or changes who owns it": [
    {
      programs: "npm|pnpm|yarn|cargo|gem|vsce|nuget",
      verb: "^(?:unpublish|deprecate|yank|delete|(?:owner|dist-tag) (?:add|rm|remove))",
    },
  ],
  "it merges, releases or changes settings in a hosted repository": [
    {
      programs: "gh|glab",
      verb: "^(?:(?:pr|mr) merge|release (?:create|upload|edit)|(?:secret|variable) (?:set|remove)|repo rename)",
    },
    { programs: "gh|glab", verb: "^repo (?:create|edit)", with: /^(?:--public|--visibility)/ },
    { programs: "gh", verb: "^api (?:\\S+ )?\\S+/pulls/\\S+/merge", with: /PUT$/i },
  ],
  "it deploys, or changes live infrastructure": [
    { programs: TERRAFORMS, verb: "apply(?:-all)?" },
    { programs: "pulumi|azd|railway", verb: "^(?:up|update|deploy)" },
    {
      programs: CLUSTER_CLIENTS,
      verb: "^(?:apply|replace|patch|scale|set|rollout (?:undo|restart))",
    },
    { programs: "helm|helmfile", verb: "^(?:install|upgrade|rollback|apply|sync)" },
    {
      programs:
        "cdk|cdktf|aws-cdk|sam|serverless|sls|sst|fly(?:ctl)?|wrangler|firebase|gcloud|eb|kamal|cap|supabase",
      verb: "deploy",
    },
    { programs: "aws", verb: "cloudformation deploy|deploy create-deployment" },
    { programs: "vercel|netlify", with: /^--prod/, unless: /^(?:build|pull|ls|list|logs)$/ },
  ],
};

export const describePublishing: Classifier = ({ words }) =>
  matchGrammar(PUBLISHERS, listInvocations(words));
