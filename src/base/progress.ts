/** Told of long work as it goes: `progress('docs: crawling', 120, 800)`. */
export type Progress = (activity: string, done?: number, total?: number) => void;
