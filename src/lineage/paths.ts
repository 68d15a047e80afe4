export const sourceOf = (path: string): string => path.split('/')[1] ?? '';

/** A commit message names a page by its path within the source's folder. */
export const listedName = (path: string): string => path.split('/').slice(2).join('/');
