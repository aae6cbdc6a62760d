import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { dirname } from "node:path";
import { defineFaults, getErrorMessage, parseJsonObject } from "@keelson/core-contracts";
import {
  type OAuthClientProvider,
  UnauthorizedError,
} from "@modelcontextprotocol/sdk/client/auth.js";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import type {
  OAuthClientInformationMixed,
  OAuthTokens,
} from "@modelcontextprotocol/sdk/shared/auth.js";
import { createHttpTransport } from "./http-transport.js";
import type { HttpServer, OAuthSettings } from "./server-config.js";

const signInFault = defineFaults({ sign_in_failed: "unavailable" });

interface OAuthState {
  redirectUrl?: string;
  client?: OAuthClientInformationMixed;
  tokens?: OAuthTokens;
}

interface OAuthStorage {
  read(): OAuthState;
  save(change: OAuthState): void;
}

/** The file is read at each use, since another process may have refreshed the tokens. */
function createFileStorage(file: string): OAuthStorage {
  const read = (): OAuthState =>
    (existsSync(file) && parseJsonObject(readFileSync(file, "utf8"))) || {};
  return {
    read,
    save(change) {
      mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
      writeFileSync(`${file}.${process.pid}`, JSON.stringify({ ...read(), ...change }), {
        mode: 0o600,
      });
      renameSync(`${file}.${process.pid}`, file);
    },
  };
}

function createOAuthProvider(
  { clientId, clientSecret, scope }: OAuthSettings,
  { read, save }: OAuthStorage,
  visit: (url: URL) => void,
  state = randomUUID(),
): OAuthClientProvider {
  const { redirectUrl = "" } = read();
  let verifier = "";
  return {
    redirectUrl,
    clientMetadata: {
      client_name: "Keelson",
      redirect_uris: [redirectUrl],
      scope,
      response_types: ["code"],
      grant_types: ["authorization_code", "refresh_token"],
      token_endpoint_auth_method: "none",
    },
    state: () => state,
    clientInformation: () =>
      clientId ? { client_id: clientId, client_secret: clientSecret } : read().client,
    saveClientInformation: (client) => save({ client }),
    tokens: () => read().tokens,
    saveTokens: (tokens) => save({ tokens }),
    redirectToAuthorization: visit,
    saveCodeVerifier(given) {
      verifier = given;
    },
    codeVerifier: () => verifier,
  };
}

/**
 * Returns a provider that uses and refreshes the tokens of an earlier sign-in, if there was one. It
 * never starts a sign-in.
 */
export function loadOAuthProvider({ oauth }: HttpServer): OAuthClientProvider | undefined {
  const storage = oauth && createFileStorage(oauth.file);
  return oauth && storage?.read().tokens
    ? createOAuthProvider(oauth, storage, () => {})
    : undefined;
}

export interface SignInOptions {
  /** Asks the user to open this page in a browser. */
  readonly visit: (url: URL) => void;
  readonly signal: AbortSignal;
}

/**
 * Signs in by OAuth with PKCE, with the callback on loopback. Returns false if the server asks for
 * no sign-in. Earlier tokens are kept until the new sign-in succeeds.
 */
export async function signIn(
  server: HttpServer & { oauth: OAuthSettings },
  { visit, signal }: SignInOptions,
): Promise<boolean> {
  const state = randomUUID();
  const callback = createServer((request, response) => {
    const { searchParams: answer } = new URL(request.url ?? "", "http://localhost");
    const isOurs = answer.get("state") === state;
    response.writeHead(isOurs ? 200 : 400, { "content-type": "text/plain" });
    response.end(
      isOurs ? "You can go back to the terminal." : "This is not the sign-in that Keelson started.",
      () => isOurs && callback.emit("answer", answer),
    );
  });
  const client = new Client({ name: "keelson", version: "0" });
  try {
    await once(callback.listen(server.oauth.callbackPort ?? 0, "127.0.0.1"), "listening");
    const answered = once(callback, "answer", { signal });
    answered.catch(() => {});
    // Clients that were registered by hand have localhost in their address.
    const host = server.oauth.callbackPort ? "localhost" : "127.0.0.1";
    const fresh: OAuthState = {
      redirectUrl: `http://${host}:${(callback.address() as AddressInfo).port}/callback`,
    };
    const storage = {
      read: () => fresh,
      save: (change: OAuthState) => void Object.assign(fresh, change),
    };
    const transport = createHttpTransport(
      server,
      createOAuthProvider(server.oauth, storage, visit, state),
    );

    const isOpen = await client.connect(transport, { signal }).then(
      () => true,
      (error) => (error instanceof UnauthorizedError ? false : Promise.reject(error)),
    );
    if (isOpen) return false;
    const [answer] = (await answered) as [URLSearchParams];
    const code = answer.get("code");
    if (!code)
      throw new Error(
        answer.get("error_description") ?? answer.get("error") ?? "no code came back",
      );
    await transport.finishAuth(code);
    createFileStorage(server.oauth.file).save(fresh);
    return true;
  } catch (cause) {
    throw signInFault(
      "sign_in_failed",
      `Signing in to ${new URL(server.url).host} failed: ${getErrorMessage(cause).slice(0, 300)}`,
      { cause },
    );
  } finally {
    callback.close().closeAllConnections();
    await client.close();
  }
}
