import { isIP } from "node:net";
import type { RedisOptions } from "ioredis";
import { OptionError } from "../common/errors.js";
import { PASSWORD_VARIABLE } from "../node/command-objective.js";

export interface Address {
  /** The server without its credentials: the only form in which it is ever shown. */
  name: string;
  options: Pick<RedisOptions, "host" | "port" | "db" | "username" | "password" | "tls">;
}

/** Reads `redis[s]://[[user]:password@]host[:port][/database]`. Its error never quotes the URL. */
export function parseAddress(text: string): Address {
  try {
    const url = new URL(text);
    // A password with a bare / ? or # would be taken for the host and path, and then be shown.
    const plain = /^(\/\d*)?$/.test(url.pathname + url.search + url.hash);
    if (/^rediss?:$/.test(url.protocol) && url.hostname && plain) return addressOf(url);
  } catch {
    // The parser's own error holds the URL.
  }
  throw new OptionError(
    "redis",
    "must look like redis://host:6379 or rediss://user:password@host:6380/0, with any / ? # % in the password percent-encoded.",
  );
}

function addressOf(url: URL): Address {
  const host = url.hostname.replace(/^\[|\]$/g, "");
  const port = Number(url.port || 6379);
  return {
    name: `${url.protocol}//${url.hostname}:${port}${url.pathname.replace(/\/$/, "")}`,
    options: {
      host,
      port,
      db: Number(url.pathname.slice(1)),
      username: decodeURIComponent(url.username) || undefined,
      password: decodeURIComponent(url.password) || process.env[PASSWORD_VARIABLE],
      tls: url.protocol === "rediss:" ? { servername: isIP(host) ? undefined : host } : undefined,
    },
  };
}
