// The game of committee, for report/templates/play.js. A state tells which members are appointed.
function game(words) {
  const [count, seats, ...chances] = words.map(Number);
  const TOLERANCE = 1e-6, PITCH = 1.6;
  const across = count > 6 ? Math.ceil(count / Math.ceil(count / 6)) : count;
  const width = Math.max(across, seats + 1, 5), top = PITCH * Math.ceil(count / across);
  const at = member =>
    [member % across + (width - across) / 2, PITCH * Math.floor(member / across) + 0.4];
  const size = flags => flags.filter(Boolean).length;
  const shown = chance => Number(chance.toPrecision(6));

  // The chance of each count of yes votes, from every way in which the vote can go.
  function counts(chosen) {
    const voters = chances.filter((_, member) => chosen[member]), totals = range(seats + 1).fill(0);
    for (const vote of range(2 ** seats)) {
      const yes = voters.map((_, voter) => vote >> voter & 1);
      const factors = voters.map((chance, voter) => yes[voter] ? chance : 1 - chance);
      totals[size(yes)] += factors.reduce((one, other) => one * other);
    }
    return totals;
  }

  return {
    width, height: top + 3.1,
    start: chances.map(() => false),
    keys: chosen => chances.map((chance, member) => {
      const [x, y] = at(member);
      return {x, y, on: chosen[member], label: `member ${member + 1}: yes with chance ${chance}`};
    }),
    press: toggled,
    judge(chosen, best) {
      if (size(chosen) != seats)
        return {valid: false, words: `It needs exactly ${seats} members, and has ${size(chosen)}.`};
      const tie = counts(chosen)[seats / 2], words = `The chance of a tie is ${shown(tie)}.`;
      return {valid: true, best: best - tie <= TOLERANCE, words};
    },
    draw(chosen, pen) {
      chances.forEach((chance, member) => {
        const [x, y] = at(member);
        pen.text(x, y - 0.65, member + 1, "muted", 12);
        pen.box(x, y, 0.9, 0.9, chosen[member] ? "solid hue0" : "ring muted");
        pen.text(x, y, chance.toFixed(2), `strong ${chosen[member] ? "paper" : "ink"}`);
      });
      const totals = size(chosen) == seats ? counts(chosen) : [], floor = top + 1.7;
      pen.line([[-0.45, floor], [width - 0.55, floor]], "faint", 1);
      pen.text((width - 1) / 2, floor + 0.65, "yes votes", "muted", 12);
      if (!totals.length)
        pen.text((width - 1) / 2, top + 0.8, `appoint ${seats} to see the vote`, "muted", 13);
      for (const yes of range(seats + 1)) {
        const x = yes + (width - seats - 1) / 2, ink = 2 * yes == seats ? "hue2" : "muted";
        pen.text(x, floor + 0.25, 2 * yes == seats ? `${yes}: tie` : yes, ink, 12);
        if (!totals.length) continue;
        const tall = 1.8 * totals[yes];
        pen.box(x, floor - tall / 2, 0.7, tall, `${2 * yes == seats ? "solid" : "tint"} ${ink}`);
        pen.text(x, floor - tall - 0.2, totals[yes].toFixed(3), ink, 12);
      }
    },
  };
}
