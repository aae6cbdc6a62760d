/** Builds the A2A 1.0 agent card. Its URL uses the host by which the client asked for the card. */
export function buildAgentCard(request: Request, version: string) {
  const url = new URL("/a2a", request.url);
  if (request.headers.get("x-forwarded-proto") === "https") url.protocol = "https:";
  return {
    name: "Keelson",
    description: "Answers questions from a memory and from apps' events, and cites its records.",
    version,
    supportedInterfaces: [{ url: url.href, protocolBinding: "JSONRPC", protocolVersion: "1.0" }],
    capabilities: { streaming: false, pushNotifications: false },
    securitySchemes: { bearer: { httpAuthSecurityScheme: { scheme: "Bearer" } } },
    securityRequirements: [{ schemes: { bearer: { list: [] } } }],
    defaultInputModes: ["text/plain", "application/json"],
    defaultOutputModes: ["text/plain", "application/json"],
    skills: [
      {
        id: "ask",
        name: "Ask",
        description:
          "Send a question as text. A data part may add project, context, only, now and timeZone. The reply is the answer as text, and its claims, citations and route as data.",
        tags: ["memory", "history", "citations"],
        examples: ["When do we deploy?", "How many orders were placed yesterday?"],
      },
    ],
  };
}
