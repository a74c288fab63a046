// A side of a comparison is "ID@VERSION", which the server takes and the page's address holds.
import { h } from "../lib/dom.js";
import { fragment } from "../viewer/places.js";

const MOST_LINKS = 3;

const day = (time) => new Date(time).toLocaleDateString(undefined, { dateStyle: "medium" });

/** The latest version of each earlier file. `reprocess` makes a version that has the same one. */
function earlierFiles({ sha256, earlier_versions }) {
  return earlier_versions.filter((each, index) => each.sha256 !== (earlier_versions[index - 1] ?? { sha256 }).sha256);
}

/** The links to earlier versions, for a document's row in the library. */
export function versionLinks(document) {
  const { id, version: current } = document;
  const link = ({ version, replaced_at, kept_until }) => {
    const href = fragment({ view: "compare", old: `${id}@${version}`, new: `${id}@${current}` });
    const title = `Replaced on ${day(replaced_at)}, and kept until ${day(kept_until)}`;
    return h("a.link", { href, title }, `Compare with version ${version}`);
  };
  const links = earlierFiles(document).slice(0, MOST_LINKS).map(link);
  return links.length > 0 && h("p.row.wraps.version-links", {}, links);
}

/** Every version that can be a side, for a `select`. */
export function versionOptions(documents) {
  return documents
    .filter(({ status }) => status === "ready")
    .flatMap(({ id, name, version, earlier_versions }) => [
      h("option", { value: `${id}@${version}` }, name, earlier_versions.length > 0 && ` · version ${version}, current`),
      ...earlier_versions.map((each) =>
        h("option", { value: `${id}@${each.version}` }, `${name} · version ${each.version}, until ${day(each.replaced_at)}`),
      ),
    ]);
}
