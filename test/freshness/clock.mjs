// Preloaded into the bundle, this moves its clock by CLOCK_SHIFT milliseconds. The clock keeps running.
const shift = Number(process.env.CLOCK_SHIFT);
const RealDate = Date;

globalThis.Date = class extends RealDate {
  constructor(...parts) {
    super(...(parts.length > 0 ? parts : [RealDate.now() + shift]));
  }

  static now() {
    return RealDate.now() + shift;
  }
};
