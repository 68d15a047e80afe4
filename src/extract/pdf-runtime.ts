/** Adds the two things from Node 22 that PDF.js needs to read text and that unpdf does not supply on Node 20. */
export function completeRuntime(): void {
  const prototype: object = Object.getPrototypeOf(Object.getPrototypeOf([].values()));
  provide(globalThis, 'Iterator', { prototype });
  provide(ArrayBuffer.prototype, 'transferToFixedLength', function (this: ArrayBuffer, length: number): ArrayBuffer {
    return this.slice(0, length);
  });
}

function provide(owner: object, name: string, value: unknown): void {
  if (!(name in owner)) Object.defineProperty(owner, name, { value, writable: true, configurable: true });
}
