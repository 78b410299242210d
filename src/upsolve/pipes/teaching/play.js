// The game of pipes, for report/templates/play.js. A state tells which cells have been clicked.
function game([, , ...rows]) {
  const TURNED = {"-": "|", "|": "-"}, NAMES = {"-": "horizontal", "|": "vertical"};
  const width = rows[0].length, height = rows.length;
  const cells = rows.flatMap((row, y) => [...row].map((sign, x) => ({x, y, sign})));
  const pipes = cells.filter(({sign}) => sign in TURNED);
  const letters = cells.filter(cell => !pipes.includes(cell));
  const names = [...new Set(letters.map(({sign}) => sign))];

  function signAt(clicked, x, y) {
    const sign = rows[y]?.[x], key = pipes.findIndex(pipe => pipe.x == x && pipe.y == y);
    return clicked[key] ? TURNED[sign] : sign;
  }

  // The lines of pipes that lead from a letter to its partner.
  const joins = clicked => letters.flatMap(({x, y, sign}) => [[1, 0, "-"], [0, 1, "|"]].flatMap(
    ([right, down, pipe]) => {
      let [u, v] = [x + right, y + down];
      while (signAt(clicked, u, v) == pipe) [u, v] = [u + right, v + down];
      return signAt(clicked, u, v) == sign ? [{sign, ends: [[x, y], [u, v]]}] : [];
    }));

  function apart(clicked) {
    const joined = joins(clicked).map(({sign}) => sign);
    return names.filter(name => !joined.includes(name));
  }

  return {
    width, height,
    start: pipes.map(() => false),
    keys: clicked => pipes.map(({x, y}, key) => ({
      x, y, on: clicked[key],
      label: `row ${y + 1}, column ${x + 1}: ${NAMES[signAt(clicked, x, y)]} pipe`,
    })),
    press: toggled,
    judge(clicked, best) {
      const clicks = clicked.filter(Boolean).length, left = apart(clicked);
      const rest = left.length ? `Not joined: ${series(left)}.` : "Every pair is joined.";
      const words = `${plural(clicks, "click")}. ${rest}`;
      return {valid: !left.length, best: clicks === best, words};
    },
    draw(clicked, pen) {
      const ink = sign => hue(names.indexOf(sign)), left = apart(clicked);
      for (const {x, y} of cells) pen.box(x, y, 0.96, 0.96, "outline rule");
      pipes.forEach(({x, y}, key) => {
        const [right, down] = signAt(clicked, x, y) == "-" ? [0.28, 0] : [0, 0.28];
        pen.line([[x - right, y - down], [x + right, y + down]], "muted", 5);
        if (clicked[key]) pen.disc(x, y, 0.4, "outline ink");
      });
      for (const {sign, ends} of joins(clicked)) pen.line(ends, ink(sign), 7);
      for (const {x, y, sign} of letters) pen.token(x, y, sign, ink(sign), !left.includes(sign));
    },
  };
}
