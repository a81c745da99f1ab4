// What every report does: save a figure's PNG, enlarge a figure, and mark a table that scrolls.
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
