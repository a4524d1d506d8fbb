// What the terminal and the panel call things, in both languages.
import type { Category } from "./categories.ts";
import type { CompactionStatus } from "./timeline.ts";
import type { CacheBreakCause } from "./views.ts";

type Names<Key extends string> = Record<Key, readonly [english: string, chinese: string]>;

export const CATEGORY_NAMES: Names<Category> = {
  system: ["System prompt", "系统提示词"],
  toolDefinitions: ["Tool definitions", "工具定义"],
  user: ["User", "用户"],
  injected: ["Injected", "注入"],
  assistant: ["Assistant", "助手"],
  reasoning: ["Reasoning", "思考"],
  toolCalls: ["Tool calls", "工具调用"],
  toolResults: ["Tool results", "工具结果"],
  unrecorded: ["Unrecorded", "未记录"],
};

export const CAUSE_NAMES: Names<CacheBreakCause> = {
  modelSwitch: ["the model changed", "切换了模型"],
  compaction: ["a compaction", "发生了压缩"],
  rewind: ["a rewind", "发生了回退"],
  toolsChanged: ["the tools changed", "工具定义有变"],
  systemChanged: ["the system prompt changed", "系统提示词有变"],
  historyChanged: ["the history changed", "历史消息有变"],
  idle: ["it expired during a pause", "空闲期间缓存过期"],
  unknown: ["cause unknown", "原因未知"],
};

export const STATUS_NAMES: Names<CompactionStatus> = {
  completed: ["Compaction", "压缩"],
  failed: ["Compaction failed", "压缩失败"],
  started: ["Compaction under way", "压缩进行中"],
  retrying: ["Compaction retrying", "压缩重试中"],
  interrupted: ["Compaction interrupted", "压缩中断"],
  skipped: ["Compaction skipped", "压缩已跳过"],
};

/** Hosts may record other triggers, which are shown as they are. */
export const TRIGGER_NAMES: ReadonlyMap<string, readonly [english: string, chinese: string]> = new Map([
  ["auto", ["auto", "自动"]],
  ["manual", ["manual", "手动"]],
]);
