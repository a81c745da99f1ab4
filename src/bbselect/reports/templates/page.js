// The behaviour that all reports share.
"use strict";

// The link shares the picture's data, which the file thus holds only once.
for (const link of document.querySelectorAll("a.png")) {
  link.href = link.closest("figure").querySelector("img").src;
  link.hidden = false;
}

const enlarged = document.querySelector("dialog.enlarged");
for (const button of document.querySelectorAll("button.enlarge")) {
  button.addEventListener("click", () => {
    const view = enlarged.querySelector("div");
    view.replaceChildren(button.querySelector("img").cloneNode());
    enlarged.showModal();
    view.scrollTo(0, 0);
  });
}
enlarged.addEventListener("click", () => enlarged.close());

const widths = new ResizeObserver((changes) => {
  const frames = changes.map(({ target }) => [target, target.scrollWidth > target.clientWidth]);
  for (const [frame, isCut] of frames) {
    frame.previousElementSibling.hidden = !isCut;
    frame.tabIndex = isCut ? 0 : -1;
  }
});
for (const frame of document.querySelectorAll(".scrolls")) widths.observe(frame);

// The explorer's scripts run only once the reader comes near it, so that the page opens quickly.
function startExplorer(sightings) {
  if (!sightings.some(({ isIntersecting }) => isIntersecting)) return;
  for (const waiting of document.querySelectorAll("script.waiting")) {
    const script = document.createElement("script");
    script.textContent = waiting.textContent;
    waiting.replaceWith(script);
  }
}
const lookout = new IntersectionObserver(startExplorer, { rootMargin: "100%" });
for (const explorer of document.querySelectorAll(".explorer")) lookout.observe(explorer);
