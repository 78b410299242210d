// The game of gardener, for report/templates/play.js. A state tells which hedges are "/".
function game(words) {
  const [rows, columns, ...ends] = words.map(Number);
  const pairs = range(rows + columns).map(pair => ends.slice(2 * pair, 2 * pair + 2));
  const cells = range(rows).flatMap(row => range(columns).map(column => [column + 1, row + 1]));
  // Where each courtier stands and faces, clockwise. The cells count from 1, so they have room.
  const courtiers = [
    ...range(columns).map(n => [n + 1, 0, 0, 1]),
    ...range(rows).map(n => [columns + 1, n + 1, -1, 0]),
    ...range(columns).map(n => [columns - n, rows + 1, 0, -1]),
    ...range(rows).map(n => [0, rows - n, 1, 0]),
  ];

  // The sides of cells that a courtier passes, and the courtier at whom they come out.
  function walk(rising, courtier) {
    let [x, y, right, down] = courtiers[courtier - 1];
    for (const points = []; ; ) {
      points.push([x + right / 2, y + down / 2]);
      [x, y] = [x + right, y + down];
      const reached = courtiers.findIndex(([u, v]) => u == x && v == y) + 1;
      if (reached) return {points, reached};
      [right, down] = rising[(y - 1) * columns + x - 1] ? [-down, -right] : [down, right];
    }
  }
  const parted = rising => pairs.filter(([one, other]) => walk(rising, one).reached != other);

  return {
    width: columns + 2, height: rows + 2,
    start: cells.map(() => false),
    keys: rising => cells.map(([x, y], key) => (
      {x, y, on: rising[key], label: `row ${y}, column ${x}: hedge ${rising[key] ? "/" : "\\"}`})),
    press: toggled,
    judge(rising) {
      const left = parted(rising);
      if (!left.length) return {valid: true, best: true, words: "Every pair is joined."};
      const [one, other] = left[0], names = series(left.map(pair => pair.join("-")));
      const example = `Courtier ${one} reaches ${walk(rising, one).reached}, not ${other}.`;
      return {valid: false, words: `${example} Not joined: ${names}.`};
    },
    draw(rising, pen) {
      const left = parted(rising);
      for (const [x, y] of cells) pen.box(x, y, 1, 1, "outline rule");
      pairs.forEach((pair, number) => pair.forEach((courtier, end) => {
        const [x, y, right, down] = courtiers[courtier - 1], joined = !left.includes(pair);
        const {points, reached} = walk(rising, courtier);
        if (courtier < reached) pen.line(points, joined ? hue(number) : "bad", joined ? 4 : 2);
        pen.token(x + 0.22 * right, y + 0.22 * down, courtier, hue(number), joined, 0.27);
        pen.text(x - 0.28 * right, y - 0.28 * down, pair[1 - end], hue(number), 12);
      }));
      cells.forEach(([x, y], key) => {
        const drop = rising[key] ? -0.5 : 0.5;
        pen.line([[x - 0.5, y - drop], [x + 0.5, y + drop]], "ink");
      });
    },
  };
}
