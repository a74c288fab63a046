// What stands in place of a quote when a picture is cited: that part of the page.
import { h, icon } from "../lib/dom.js";
import { Pictures } from "../viewer/page-views.js";

const PREVIEW_PIXELS = 700;

export function picturedRegion(api, citation) {
  const [box] = [...citation.boxes, ...citation.picture_boxes];
  const part = box.right - box.left < 1 || box.bottom - box.top < 1 ? "part of the page" : "the whole page";
  const canvas = h("canvas.preview", { "aria-hidden": "true" });
  const watcher = new IntersectionObserver((entries) => {
    if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
    watcher.disconnect();
    // The viewer says why a page cannot be shown, and asks for a password.
    draw(canvas, api, citation, box).catch(() => canvas.remove());
  });
  watcher.observe(canvas);
  const words = `Read from a picture ${box.picture ? "in the file" : `of ${part}`}, which code cannot check.`;
  return [h("p.muted.from-picture", {}, icon("picture"), words), canvas];
}

async function draw(canvas, api, citation, { page_number, picture, left, top, right, bottom }) {
  const pixels = PREVIEW_PIXELS / Math.max(right - left, 0.5);
  const pictures = new Pictures(api);
  const shown = picture ? pictures.inner(citation, picture) : pictures.get(citation, page_number, pixels);
  const page = await createImageBitmap(await shown);
  canvas.width = Math.ceil((right - left) * page.width);
  canvas.height = Math.ceil((bottom - top) * page.height);
  canvas.getContext("2d").drawImage(page, -left * page.width, -top * page.height);
  page.close();
}
