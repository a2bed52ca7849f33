// A mock of the parts of GitHub that the Action uses, on loopback. Its paging and errors follow GitHub's REST reference.

import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export const TOKEN = "token-of-the-test";
export const REPOSITORY = "team/infrastructure";
export const BOT = { login: "github-actions[bot]", type: "Bot" };
const BASE_COMMIT = "ba5e".repeat(10);
const LONGEST_COMMENT = 65_536;

export interface Reply {
  status: number;
  headers?: Record<string, string>;
  body?: object | string;
}

interface Artifact {
  id: number;
  name: string;
  expired: boolean;
  workflow_run: { head_repository_id: number; head_sha: string };
}

export const FORBIDDEN: Reply = { status: 403, body: { message: "Resource not accessible by integration" } };
export const NOT_FOUND: Reply = { status: 404, body: { message: "Not Found" } };

export class GitHub {
  comments: { id: number; body: string; user: typeof BOT | null }[] = [];
  artifacts: Artifact[] = [];
  /** The files of the branch `main`. */
  base: Record<string, string> = {};
  /** What is served outside the API, by its path. */
  downloads: Record<string, Buffer | string> = {};
  head = "1".repeat(40);
  /** Whose the token is. */
  user = BOT;
  /** Each as `METHOD /path?query`. */
  requests: string[] = [];
  url = "";

  private faults: { request: RegExp; reply: Reply; times: number; isCarriedOut: boolean }[] = [];
  private server = createServer((request, response) => {
    void this.answer(request).then(({ status, headers, body = "" }) => {
      const isRaw = typeof body === "string" || Buffer.isBuffer(body);
      response.writeHead(status, headers).end(isRaw ? body : JSON.stringify(body));
    });
  });

  async start(): Promise<void> {
    await new Promise<void>((resolve) => this.server.listen(0, "127.0.0.1", resolve));
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  close(): void {
    this.server.close().closeAllConnections();
  }

  /** Gives this reply to the requests that match. */
  fault(request: RegExp, reply: Reply, { times = Infinity, isCarriedOut = false } = {}): void {
    this.faults.push({ request, reply, times, isCarriedOut });
  }

  addComment(body: string, user: typeof BOT | null): void {
    this.comments.push({ id: 1000 + this.comments.length, body, user });
  }

  addArtifact(name: string, zip: Buffer, head_sha: string, head_repository_id: number): number {
    const id = 1 + this.artifacts.length;
    this.artifacts.unshift({ id, name, expired: false, workflow_run: { head_repository_id, head_sha } });
    this.downloads[`/storage/${id}`] = zip;
    return id;
  }

  private async answer(request: IncomingMessage): Promise<Reply> {
    const line = `${request.method} ${request.url}`;
    const body = await text(request);
    this.requests.push(line);
    const fault = this.faults.find((fault) => fault.times > 0 && fault.request.test(line));
    if (!fault) return this.route(request, body);
    fault.times--;
    if (fault.isCarriedOut) this.route(request, body);
    return fault.reply;
  }

  private route({ method, url: target = "", headers }: IncomingMessage, body: string): Reply {
    const url = new URL(target, this.url);
    if (url.pathname in this.downloads) return { status: 200, body: this.downloads[url.pathname] };
    if (!url.pathname.startsWith("/api/")) return NOT_FOUND;
    if (headers.authorization !== `Bearer ${TOKEN}`) return { status: 401, body: { message: "Bad credentials" } };
    if (url.pathname === "/api/user") return this.user === BOT ? FORBIDDEN : { status: 200, body: this.user };

    const path = url.pathname.replace(`/api/repos/${REPOSITORY}/`, "").replace("/api/repositories/1/", "");
    const routes: [RegExp, (part: string) => Reply][] = [
      [/^GET pulls\/7$/, () => ({ status: 200, body: { head: { sha: this.head } } })],
      [/^GET issues\/7\/comments$/, () => this.page(url, path, this.comments, (comments) => comments)],
      [/^POST issues\/7\/comments$/, () => this.writeComment(body)],
      [/^PATCH issues\/comments\/(\d+)$/, (id) => this.writeComment(body, Number(id))],
      [/^GET git\/ref\/heads\/main$/, () => ({ status: 200, body: { object: { sha: BASE_COMMIT } } })],
      [/^GET contents\/(.+)$/, (file) => this.file(decodeURIComponent(file), url, headers.accept)],
      [/^GET actions\/artifacts$/, () => this.listArtifacts(url, path)],
      [/^GET actions\/artifacts\/(\d+)\/zip$/, (id) => ({ status: 302, headers: { location: `/storage/${id}` } })],
    ];
    for (const [pattern, reply] of routes) {
      const match = pattern.exec(`${method} ${path}`);
      if (match) return reply(match[1]);
    }
    return NOT_FOUND;
  }

  /** As on GitHub, the links name the repository by its id. */
  private page<Item>(url: URL, path: string, all: Item[], wrap: (items: Item[]) => object): Reply {
    const size = Math.min(100, Number(url.searchParams.get("per_page") ?? 30));
    const page = Number(url.searchParams.get("page") ?? 1);
    const last = Math.ceil(all.length / size);
    const relations = { ...(page > 1 && { prev: page - 1 }), ...(page < last && { next: page + 1, last }) };
    const links = Object.entries(relations).map(([relation, number]) => {
      url.searchParams.set("page", String(number));
      return `<${this.url}/api/repositories/1/${path}${url.search}>; rel="${relation}"`;
    });
    const headers = links.length > 0 ? { link: links.join(", ") } : undefined;
    return { status: 200, headers, body: wrap(all.slice((page - 1) * size, page * size)) };
  }

  private listArtifacts(url: URL, path: string): Reply {
    const named = this.artifacts.filter(({ name }) => name === url.searchParams.get("name"));
    return this.page(url, path, named, (artifacts) => ({ total_count: named.length, artifacts }));
  }

  private writeComment(json: string, id?: number): Reply {
    const { body } = JSON.parse(json) as { body: string };
    if (body.length > LONGEST_COMMENT) return TOO_LONG;
    if (id === undefined) {
      this.addComment(body, this.user);
      return { status: 201, body: this.comments.at(-1) };
    }
    const comment = this.comments.find((comment) => comment.id === id);
    return comment ? { status: 200, body: Object.assign(comment, { body }) } : NOT_FOUND;
  }

  private file(path: string, url: URL, accept?: string): Reply {
    if (url.searchParams.get("ref") !== BASE_COMMIT || !(path in this.base)) return NOT_FOUND;
    const wrapped = { encoding: "base64", content: btoa(this.base[path]) };
    return { status: 200, body: accept === "application/vnd.github.raw+json" ? this.base[path] : wrapped };
  }
}

export const TOO_LONG: Reply = {
  status: 422,
  body: {
    message: "Validation Failed",
    errors: [{ resource: "IssueComment", code: "custom", field: "body", message: "Body is too long" }],
  },
};
