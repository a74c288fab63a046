import { h, iconButton } from "../lib/dom.js";

/** Thumbs for a whole answer, or for one of its citations. Pressing one again withdraws it. */
export function votes({ api, overlays }, answer, stored, citation = null) {
  if (!answer.conversation_id) return null;
  const subject = citation ? `Citation ${citation}` : "This answer";
  const on = { answer_id: answer.id, citation };
  let vote = stored.find((each) => each.answer_id === answer.id && each.citation === citation);

  async function send(fields) {
    const json = { conversation_id: answer.conversation_id, ...on, ...fields };
    show(await api.call("POST", "feedback", { json }));
  }

  async function withdraw() {
    await api.delete("feedback", on);
    show(null);
  }

  function askWhy() {
    const input = h("textarea.field", { rows: 3, maxlength: 2000 }, vote.comment);
    return overlays.dialog({
      title: "Tell us more",
      body: h("label", {}, "Your vote is saved. What was wrong?", input),
      confirm: "Send",
      action: () => send({ rating: "down", comment: input.value }),
      aside: { label: "Withdraw the vote", action: withdraw },
    });
  }

  async function press(rating) {
    const takesComment = rating === "down" && !citation;
    if (vote?.rating !== rating) await send({ rating });
    else if (!takesComment) await withdraw();
    if (takesComment) await askWhy();
  }

  function show(current) {
    vote = current;
    for (const [rating, thumb] of Object.entries(thumbs))
      thumb.setAttribute("aria-pressed", vote?.rating === rating);
  }

  const thumb = (rating, name, label) =>
    iconButton(
      name,
      `${subject} ${label}`,
      overlays.reporting(() => press(rating)),
    );
  const thumbs = { up: thumb("up", "thumbUp", "is right"), down: thumb("down", "thumbDown", "is wrong") };
  show(vote);
  return h("div.row.votes", {}, Object.values(thumbs));
}
