export function runDoctor(_id: string | undefined, _options: object): void {
  throw new Error("doctor is not built yet.");
}
