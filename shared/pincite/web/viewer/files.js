// A document's pages belong to its own file or to its attachments, and the viewer shows one file at a time.

/** The document's own file, unless it has no text, and then its attachments. `first_page` counts through all. */
export function filesOf({ name, has_pages, opens_in_browser, page_ends, attachments }) {
  let first_page = 1;
  let page_count = page_ends.length;
  for (const each of attachments) {
    if (each.first_page === first_page) first_page += each.page_count;
    page_count -= each.page_count;
  }
  const own = { name, has_pages, opens_in_browser, first_page, page_count };
  const inOrder = [...attachments].sort((a, b) => a.number - b.number);
  return page_count ? [own, ...inOrder] : inOrder;
}

export const lastPage = (file) => file.first_page + file.page_count - 1;

/** The file that holds that page, or the first if none does. */
export const fileAt = (files, page) =>
  files.find((file) => file.first_page <= page && page <= lastPage(file)) ?? files[0];
