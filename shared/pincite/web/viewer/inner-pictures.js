// The pictures in a file that has no page images, each with the quoted words highlighted or a region framed.
import { h } from "../lib/dom.js";
import { pictureView } from "./page-views.js";

/** An element for each of the page's regions that shows one. `fetchOne` gives a picture by its id. */
export async function innerPictures(page, fetchOne, excerpt, framed) {
  async function shown(region) {
    const { id, width } = region.picture;
    const boxes = excerpt?.picture_boxes.filter((box) => box.picture === id) ?? [];
    const frame = framed?.picture === id ? framed : null;
    const quoted = boxes.length ? `, with these words highlighted: ${excerpt.quote}` : "";
    const description = `${region.detail}${quoted}${frame ? ", with a frame around what was read" : ""}`;
    try {
      const view = await pictureView(await fetchOne(id), description, { boxes, leading: [], region: frame });
      view.style.setProperty("--width", `${width}px`);
      return [region, view];
    } catch (error) {
      return [region, h("p.muted", {}, `A picture cannot be shown here. ${error.message}`)];
    }
  }

  return new Map(await Promise.all(page.regions.filter((each) => each.type === "IMAGE" && each.picture).map(shown)));
}
