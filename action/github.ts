// Requests to GitHub, with its rules for paging, errors and rate limits.

import { setTimeout as sleep } from "node:timers/promises";
import { input, variable } from "./runner.ts";

const ATTEMPTS = 3;
const LONGEST_WAIT_SECONDS = 120;
const TIMEOUT_MILLISECONDS = 120_000;

/** An answer that is no success, or the lack of an answer. */
export class RequestError extends Error {
  status?: number;
  /** The seconds to wait before another attempt. Undefined where that would not help. */
  wait?: number;
}

/** GitHub answers 404 as well as 403 to a token that lacks a right. A rate limit can be a 403 too. */
export function isForbidden(error: unknown): boolean {
  return error instanceof RequestError && (error.status === 403 || error.status === 404) && error.wait === undefined;
}

export function isMissing(error: unknown): boolean {
  return error instanceof RequestError && error.status === 404;
}

export interface Answer {
  headers: Headers;
  body: Buffer;
}

/** On a redirect to another host, `fetch` drops the token. */
export async function send(url: string, request: RequestInit = {}): Promise<Answer> {
  const subject = `${request.method ?? "GET"} ${new URL(url).pathname}`;
  let response: Response, body: Buffer;
  try {
    response = await fetch(url, { ...request, signal: AbortSignal.timeout(TIMEOUT_MILLISECONDS) });
    body = Buffer.from(await response.arrayBuffer());
  } catch (cause) {
    throw Object.assign(new RequestError(`${subject} got no answer`, { cause }), { wait: 1 });
  }
  if (response.ok) return { headers: response.headers, body };
  const reason = reasonIn(body) ?? response.statusText;
  const error = new RequestError(`${subject} was answered with ${response.status}: ${reason}`);
  throw Object.assign(error, { status: response.status, wait: secondsToWait(response, reason) });
}

function reasonIn(body: Buffer): string | undefined {
  try {
    const { message, errors = [] } = JSON.parse(body.toString()) as { message?: string; errors?: { message?: string }[] };
    return [message, ...errors.map((error) => error.message)].filter(Boolean).join(": ") || undefined;
  } catch {
    // A proxy's error page, say.
    return undefined;
  }
}

function secondsToWait({ status, headers }: Response, reason: string): number | undefined {
  if (status >= 500) return 1;
  if (status !== 403 && status !== 429) return undefined;
  if (headers.has("retry-after")) return Number(headers.get("retry-after"));
  if (headers.get("x-ratelimit-remaining") === "0") {
    return Math.max(1, Number(headers.get("x-ratelimit-reset")) - Date.now() / 1000);
  }
  return status === 429 || reason.includes("rate limit") ? 60 : undefined;
}

/** Repeats the whole task and not one request, since a write that seemed to fail may have been carried out. */
export async function retrying<Result>(task: () => Promise<Result>): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await task();
    } catch (error) {
      const wait = error instanceof RequestError ? error.wait : undefined;
      if (wait === undefined || wait > LONGEST_WAIT_SECONDS || attempt === ATTEMPTS) throw error;
      await sleep(wait * attempt * 1000);
    }
  }
}

/** The path in the API of something in the workflow's repository. */
export function inRepository(path: string): string {
  return `/repos/${variable("GITHUB_REPOSITORY")}/${path}`;
}

export function encodePath(path: string): string {
  return path.split("/").map(encodeURIComponent).join("/");
}

interface Call {
  method?: "POST" | "PATCH";
  body?: object;
  accept?: string;
}

export function call(path: string, { method, body, accept }: Call = {}): Promise<Answer> {
  return send(variable("GITHUB_API_URL") + path, {
    method,
    body: body && JSON.stringify(body),
    headers: {
      accept: accept ?? "application/vnd.github+json",
      authorization: `Bearer ${input("token")}`,
      "content-type": "application/json",
      "user-agent": "plansift",
      "x-github-api-version": "2022-11-28",
    },
  });
}

export async function get<Json>(path: string): Promise<Json> {
  return JSON.parse((await call(path)).body.toString()) as Json;
}

/** Every page of a list, by the `link` header. */
export async function getPages<Page>(firstPath: string): Promise<Page[]> {
  const api = variable("GITHUB_API_URL");
  const pages: Page[] = [];
  for (let path = firstPath; ; ) {
    const { headers, body } = await call(path);
    pages.push(JSON.parse(body.toString()) as Page);
    const next = headers.get("link")?.match(/<([^>]*)>; rel="next"/)?.[1];
    if (!next) return pages;
    if (!next.startsWith(`${api}/`)) throw new Error(`The next page of a list is not at ${api}, so it was not fetched.`);
    path = next.slice(api.length);
  }
}
