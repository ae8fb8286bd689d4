// @ts-check
// capt-hook's plugin for OpenCode. `capt-hook init --client opencode` writes this file, and replaces any edit.

const COMMAND = ["capt-hook", "run", "--client", "opencode"];

import { spawn } from "node:child_process";

const TIMEOUT_MS = 60_000;

/**
 * @typedef {Record<string, any>} Fields
 * @typedef {{ block?: string, args?: Fields, output?: string, context?: string, notice?: string }} Reply
 */

/**
 * Starts capt-hook on one event. It rejects unless capt-hook answers.
 * @param {Fields} event
 * @param {string} folder
 * @returns {Promise<Reply>}
 */
function judge(event, folder) {
  return new Promise((resolve, reject) => {
    const [program, ...args] = COMMAND;
    const child = spawn(program, [...args, event.hook_event_name], { cwd: folder, timeout: TIMEOUT_MS });
    let stdout = "";
    let stderr = "";
    child.stdout.setEncoding("utf8").on("data", (text) => (stdout += text));
    child.stderr.setEncoding("utf8").on("data", (text) => (stderr += text));
    child.on("error", reject);
    // How the child ends says more than the broken pipe does.
    child.stdin.on("error", () => {});
    child.on("close", (status, signal) => {
      try {
        if (status !== 0) throw new Error(`it ended with ${signal ?? status}. ${stderr}`);
        resolve(JSON.parse(stdout || "{}"));
      } catch (error) {
        reject(error);
      }
    });
    child.stdin.end(JSON.stringify(event));
  });
}

/**
 * @param {Fields[]} parts
 * @param {string} author
 */
function sign(parts, author) {
  for (const part of parts.filter((part) => part.type === "text")) {
    part.metadata = { ...part.metadata, captHook: { author } };
  }
}

/**
 * OpenCode stores a plugin's prompt exactly like the user's. Plugins share one client, so it can sign theirs.
 * @param {Fields} sessions
 */
function signPluginPrompts(sessions) {
  for (const method of ["prompt", "promptAsync"]) {
    const send = sessions[method].bind(sessions);
    sessions[method] = (/** @type {Fields} */ request) => {
      sign(request?.body?.parts ?? [], "plugin");
      return send(request);
    };
  }
}

/** @param {{ client: Fields, directory: string }} host */
export const CaptHook = async ({ client, directory }) => {
  /** @type {Map<string, string>} */
  const roots = new Map();
  /** @type {Set<string>} */
  const started = new Set();
  /** @type {Map<string, { context?: string }>} The calls under way, with what the agent is to read beside the result. */
  const running = new Map();
  /** @type {string[]} */
  let mcpServers = [];
  const headless = process.argv.includes("run");
  signPluginPrompts(client.session);

  /**
   * @param {string} id
   * @returns {Promise<string>}
   */
  async function rootOf(id) {
    let root = roots.get(id);
    if (root === undefined) {
      const parent = (await client.session.get({ path: { id }, throwOnError: true })).data.parentID;
      root = parent ? await rootOf(parent) : id;
      roots.set(id, root);
    }
    return root;
  }

  /**
   * @param {string} name
   * @param {string} session
   * @param {Fields} fields
   * @returns {Promise<Reply>}
   */
  async function send(name, session, fields) {
    /** @type {Reply} */
    let reply;
    try {
      const root = await rootOf(session);
      const agent = root === session ? {} : { agent_id: session };
      const common = { hook_event_name: name, session_id: root, ...agent, cwd: directory, mcp_servers: mcpServers };
      reply = await judge({ ...common, ...fields }, directory);
    } catch (error) {
      const notice = `capt-hook could not judge this event: ${error}. Run \`capt-hook doctor\`.`;
      reply = name === "PreToolUse" ? { block: notice, notice } : { notice };
    }
    if (reply.notice && headless) {
      console.error(reply.notice);
    } else if (reply.notice) {
      client.tui.showToast({ body: { message: reply.notice, variant: "warning" } }).catch(() => {});
    }
    return reply;
  }

  return {
    config: async (/** @type {Fields} */ config) => {
      mcpServers = Object.keys(config.mcp ?? {});
    },

    "command.execute.before": async (/** @type {Fields} */ _, /** @type {Fields} */ { parts }) => {
      sign(parts, "command");
    },

    "chat.message": async (/** @type {Fields} */ { sessionID }, /** @type {Fields} */ { message, parts }) => {
      if ((await rootOf(sessionID)) !== sessionID) return;
      const texts = parts.filter((/** @type {Fields} */ part) => part.type === "text" && !part.synthetic);
      for (const part of texts.filter((/** @type {Fields} */ part) => !part.metadata?.captHook)) {
        // A copy, as a fork or a compaction makes, is in another message.
        part.metadata = { ...part.metadata, captHook: { author: headless ? "headless" : "user", message: message.id } };
      }
      const replies = [];
      if (!started.has(sessionID)) {
        started.add(sessionID);
        replies.push(await send("SessionStart", sessionID, { source: "startup" }));
      }
      const prompt = texts.map((/** @type {Fields} */ part) => part.text).join("\n");
      replies.push(await send("UserPromptSubmit", sessionID, { prompt }));
      const text = replies.flatMap((reply) => reply.context ?? []).join("\n\n");
      if (text && parts.length > 0) {
        const id = `${parts.at(-1).id}c`;
        parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
      }
    },

    "tool.execute.before": async (/** @type {Fields} */ { tool, sessionID, callID }, /** @type {Fields} */ { args }) => {
      const reply = await send("PreToolUse", sessionID, { tool_name: tool, tool_input: args, tool_use_id: callID });
      if (reply.block !== undefined) throw new Error(reply.block);
      // OpenCode goes on with this very object, so replacing it would change nothing.
      Object.assign(args, reply.args);
      running.set(callID, { context: reply.context });
    },

    "tool.execute.after": async (/** @type {Fields} */ call, /** @type {Fields} */ result) => {
      const before = running.get(call.callID);
      running.delete(call.callID);
      const fields = { tool_name: call.tool, tool_input: call.args, tool_use_id: call.callID, tool_response: result };
      const reply = await send("PostToolUse", call.sessionID, fields);
      const added = [before?.context, reply.context].filter((text) => text !== undefined);
      if (Array.isArray(result?.content)) {
        if (reply.output !== undefined) result.content = [{ type: "text", text: reply.output }];
        result.content.push(...added.map((text) => ({ type: "text", text })));
      } else if (result) {
        result.output = [reply.output ?? result.output, ...added].join("\n\n");
      }
    },

    event: async (/** @type {Fields} */ { event: { type, properties } }) => {
      const part = properties?.part;
      if (type === "session.idle" && roots.get(properties.sessionID) === properties.sessionID) {
        await send("Stop", properties.sessionID, {});
      } else if (type === "message.part.updated" && part.state?.status === "error" && running.delete(part.callID)) {
        const call = { tool_name: part.tool, tool_input: part.state.input, tool_use_id: part.callID };
        // An abort is an error too, and the call may have taken effect.
        const failure = { error: part.state.error, is_interrupt: /abort/i.test(part.state.error) };
        await send("PostToolUseFailure", part.sessionID, { ...call, ...failure });
      }
    },
  };
};
