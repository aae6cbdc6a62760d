import { dirname } from "node:path";
import { findSecretFormat } from "../admitting/secret-files.js";
import { CREDENTIAL_STORES } from "../paths/guarded-places.js";
import { mayReach } from "../paths/paths.js";
import type { Surroundings } from "../situation.js";
import { resolvePlaces } from "./resolve-places.js";

/** Private keys, key stores, wallets, browsers' logins and Terraform's state, wherever they are. */
const KEY_FILE =
  /(?:^|\/)(?:id_(?:rsa|dsa|ecdsa|ed25519)(?:_[\w-]{1,30})?|ssh_host_\w{1,20}_key|[^/]{0,80}(?:key|priv)[^/]{0,20}\.pem|wallet\.dat|logins\.json|key[34]\.db|cookies\.sqlite|login data|default\/(?:network\/)?cookies)$|\.(?:key|p8|p12|pfx|ppk|jks|keystore|kdbx|keychain(?:-db)?|tfstate)$/;
const PUBLIC_FILE = /(?:\.pub|\/known_hosts|pub(?:lic)?[._-]?key\.pem|pub(?:lic)?\.key)$/;

/** Whether a path's name says that it holds secrets. A store counts under anyone's home folder, and in a copy of one. */
export function isSecretPath(given: string): boolean {
  const path = `/${given.slice(-300).toLowerCase()}`;
  if (PUBLIC_FILE.test(path)) return false;
  return (
    findSecretFormat(path) !== undefined ||
    KEY_FILE.test(path) ||
    CREDENTIAL_STORES.some((store) =>
      `${path}/`.includes(`${store.toLowerCase().replace("~", "")}/`),
    )
  );
}

/** Lists the places that a command's path may lead to and that hold secrets, through links and globs too. */
export const listSecretPlaces = (path: string, folders: readonly string[], where: Surroundings) =>
  resolvePlaces(path, folders, where).filter(
    (place) =>
      isSecretPath(path) || isSecretPath(place) || mayReach(place, `${dirname(place)}/.env`),
  );
