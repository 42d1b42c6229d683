// Requests to the server. Their paths are relative, and so carry the token.

import type { Job, Message } from "./protocol";

const GONE = "The studio has stopped. Run `minmaxer studio` again, and open the address that it prints.";
const DIED = "The run ended without an answer. It may have used up the machine's memory.";

/** The server is not there, or is a new one with another token. */
export class Unreachable extends Error {}

async function send(path: string, body: object, signal?: AbortSignal): Promise<Response> {
  const response = await fetch(path, { method: "POST", body: JSON.stringify(body), signal }).catch(() => {
    throw new Unreachable(GONE);
  });
  if (response.ok) return response;
  const { error } = (await response.json()) as { error: string };
  throw error.endsWith("with its token") ? new Unreachable(GONE) : new Error(error);
}

export async function post<T>(path: string, body: object = {}): Promise<T> {
  return (await (await send(path, body)).json()) as T;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** One job. Unless it is cancelled, its last message is `done`, whatever becomes of its worker. */
export class Run {
  private readonly name = crypto.randomUUID();
  private readonly aborter = new AbortController();

  constructor(job: Job, listen: (message: Message) => void) {
    const tell = (message: Message) => {
      if (!this.aborter.signal.aborted) listen(message);
    };
    this.follow(job, tell).catch((error: unknown) => {
      tell({ type: "failure", problems: [{ message: messageOf(error), isMistake: true, notes: [] }], plays: [] });
      tell({ type: "done" });
    });
  }

  /** Hanging up kills the worker. */
  cancel(): void {
    this.aborter.abort();
  }

  /** Asks for the best so far. */
  stop(): void {
    this.tell({ stop: true });
  }

  reply(reply: string): void {
    this.tell({ reply });
  }

  private tell(message: object): void {
    // If the server has gone, the run itself says so.
    post("tell", { run: this.name, ...message }).catch(() => undefined);
  }

  private async follow(job: Job, tell: (message: Message) => void): Promise<void> {
    const response = await send("ask", { run: this.name, ...job }, this.aborter.signal);
    const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
    let begun = "";
    let hasFailed = false;
    for (let chunk = await reader?.read(); chunk?.value !== undefined; chunk = await reader?.read()) {
      const lines = chunk.value.split("\n");
      lines[0] = begun + (lines[0] ?? "");
      begun = lines.pop() ?? "";
      for (const message of lines.map((line) => JSON.parse(line) as Message)) {
        tell(message);
        hasFailed ||= message.type === "failure";
        if (message.type === "done") return;
      }
    }
    if (!hasFailed) throw new Error(DIED);
    tell({ type: "done" });
  }
}
