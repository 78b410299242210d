// What the five games share: the choice of a case, the buttons on the board, and the verdict.
//
// A puzzle's play.js defines game(words), which takes the words of one case's input. It returns the
// board's `width` and `height` in cells, the `start` state, and these functions:
//   keys(state)         the board's buttons in reading order, each {x, y, label, on}
//   press(state, key)   the state after the button with this index is pressed
//   judge(state, best)  {valid, best, words}, given the case's answer, which is null if it has none
//   draw(state, pen)    draws the board, on which a cell's centre has whole coordinates

const CELL = 48; // pixels, where there is room
const ARROWS = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]};

const range = count => [...Array(count).keys()];
const plural = (count, noun) => `${count} ${noun}${count == 1 ? "" : "s"}`;
const series = items => items.join(", ").replace(/, ([^,]*)$/, " and $1");
const hue = number => `hue${number % 7}`;
const toggled = (flags, place) => flags.with(place, !flags[place]);

function penFor(svg) {
  const add = (tag, kind, lengths, more = {}) => {
    const mark = svg.appendChild(document.createElementNS(svg.namespaceURI, tag));
    for (const [name, value] of Object.entries(lengths)) mark.setAttribute(name, value * CELL);
    for (const [name, value] of Object.entries(more)) mark.setAttribute(name, value);
    mark.setAttribute("class", kind);
    return mark;
  };
  const pen = {
    box: (x, y, width, height, kind) =>
      add("rect", kind, {x: x - width / 2, y: y - height / 2, width, height, rx: 0.06}),
    disc: (cx, cy, r, kind) => add("circle", kind, {cx, cy, r}),
    line: (points, ink, width = 3) => add("path", ink, {}, {
      "d": "M" + points.map(point => point.map(length => length * CELL)).join(" "),
      "stroke-width": width,
      "stroke-dasharray": ink == "bad" ? "4 7" : "none",
    }),
    text: (x, y, words, ink, size = 14) =>
      add("text", ink, {x, y: y + 0.35 * size / CELL}, {"font-size": size}).append(words),
    token(x, y, name, ink, filled = true, radius = 0.34) {
      pen.disc(x, y, radius, `${filled ? "solid" : "ring"} ${ink}`);
      pen.text(x, y, name, `strong ${filled ? "paper" : ink}`, 50 * radius);
    },
  };
  return pen;
}

// Left and right follow the reading order, so that they reach every button of a board with holes.
function neighbour(keys, from, [right, down]) {
  if (right) return keys[from + right] ? from + right : from;
  const distances = keys.map(({x, y}) => {
    const ahead = (y - keys[from].y) * down;
    return ahead > 0 ? ahead + 3 * Math.abs(x - keys[from].x) : Infinity;
  });
  const least = Math.min(...distances);
  return least < Infinity ? distances.indexOf(least) : from;
}

function host(card) {
  const [board, svg, keypad, verdict] = [".board", "svg", ".keys", ".verdict"]
    .map(name => card.querySelector(name));
  const tabs = [...card.querySelectorAll(".tabs button")], states = new Map();
  let tab, rules, best;

  function announce(kind, heading, words) {
    verdict.dataset.kind = kind;
    verdict.firstElementChild.textContent = heading;
    verdict.lastElementChild.textContent = words;
    if (kind == "best") tab.classList.add("done");
  }

  function show(state) {
    states.set(tab, state);
    svg.replaceChildren();
    rules.draw(state, penFor(svg));
    rules.keys(state).forEach(({label, on}, key) => {
      keypad.children[key].ariaLabel = label;
      keypad.children[key].ariaPressed = on;
    });
    const found = rules.judge(state, best);
    if (!found.valid) announce("invalid", "Not valid.", found.words);
    else if (found.best) announce("best", "Valid, and nothing is better.", found.words);
    else announce("valid", "Valid, but not the best.", found.words);
  }

  function open(chosen) {
    tab = chosen;
    for (const other of tabs) other.ariaPressed = other == tab;
    rules = game(tab.dataset.input.trim().split(/\s+/));
    best = JSON.parse(tab.dataset.best);
    const {width, height, start} = rules, keys = rules.keys(start);
    board.style.width = `${width * CELL}px`;
    svg.setAttribute("viewBox", [-0.5, -0.5, width, height].map(cells => cells * CELL).join(" "));
    keypad.replaceChildren(...keys.map(({x, y}, key) => {
      const button = document.createElement("button");
      const place = {left: x / width, top: y / height, width: 1 / width, height: 1 / height};
      for (const side in place) button.style[side] = `${100 * place[side]}%`;
      // Tab stops at only one of the buttons, and the arrow keys reach the others.
      button.tabIndex = key ? -1 : 0;
      button.onfocus = () => {
        for (const other of keypad.children) other.tabIndex = other == button ? 0 : -1;
      };
      button.onkeydown = event => {
        if (!(event.key in ARROWS) || event.altKey || event.ctrlKey || event.metaKey) return;
        event.preventDefault();
        keypad.children[neighbour(keys, key, ARROWS[event.key])].focus();
      };
      button.onclick = () => show(rules.press(states.get(tab), key));
      return button;
    }));
    show(states.get(tab) ?? start);
  }

  for (const button of tabs) button.onclick = () => open(button);
  card.querySelector(".again").onclick = () => show(rules.start);
  card.querySelector(".impossible-claim")?.addEventListener("click", () => {
    if (best === null) announce("best", "Right.", "This case cannot be done.");
    else announce("invalid", "Not so.", "This case can be done, so keep trying.");
  });
  open(tabs[0]);
  card.classList.add("live");
}

host(document.querySelector(".play"));
