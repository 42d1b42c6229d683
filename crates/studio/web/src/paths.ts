// Paths inside the folder, with `/` between their parts.

export const endingOf = (path: string) => /\.([^./]+)$/.exec(path)?.[1]?.toLowerCase() ?? "";
export const folderOf = (path: string) => path.slice(0, path.lastIndexOf("/") + 1);
export const nameOf = (path: string) => path.slice(path.lastIndexOf("/") + 1);
export const stemOf = (path: string) => nameOf(path).replace(/\.[^.]+$/, "");

const endsIn =
  (...endings: string[]) =>
  (path: string) =>
    endings.includes(endingOf(path));

export const isTiles = endsIn("tiles", "ldtk");
export const isText = endsIn("game", "tiles", "map", "csv", "tsv");
export const isTable = endsIn("csv", "tsv", "xlsx", "xlsm", "ods");
/** What questions can be asked of. */
export const isSubject = endsIn("game", "tiles", "ldtk", "xlsx", "xlsm");

/** `path` as the file `from` would write it. */
export function relative(path: string, from: string): string {
  const [wanted, own] = [path.split("/"), from.split("/").slice(0, -1)];
  while (own.length > 0 && wanted.length > 1 && own[0] === wanted[0]) {
    own.shift();
    wanted.shift();
  }
  return "../".repeat(own.length) + wanted.join("/");
}
