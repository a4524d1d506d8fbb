const SECRET = /\b(?:sk-[\w-]{16,}|gh[pousr]_\w{20,}|AKIA[0-9A-Z]{16})/g;

/** Replaces keys and tokens with a placeholder. */
export function maskSecrets(text: string): string {
  return text.replace(SECRET, "[secret]");
}
