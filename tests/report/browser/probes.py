"""What the browser tests ask of a page."""

# A label's box is taller than its glyphs, so a fifth comes off the top and the bottom.
MISPLACED_LABELS = """() => [...document.querySelectorAll("svg")].flatMap(svg => {
    const frame = svg.getBoundingClientRect(), faults = [];
    const labels = [...svg.querySelectorAll("text")].map(text => {
        const {left, right, top, bottom, width, height} = text.getBoundingClientRect();
        const [x, y] = text.hasAttribute("transform") ? [width / 5, 0] : [0, height / 5];
        return {left: left + x, right: right - x, top: top + y, bottom: bottom - y, text};
    });
    const outside = box => box.left < frame.left - 0.5 || box.right > frame.right + 0.5
        || box.top < frame.top - 0.5 || box.bottom > frame.bottom + 0.5;
    labels.forEach((a, index) => {
        if (outside(a)) faults.push(`${a.text.textContent} is clipped`);
        for (const b of labels.slice(0, index))
            if (a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom)
                faults.push(`${a.text.textContent} overlaps ${b.text.textContent}`);
    });
    for (const mark of svg.querySelectorAll("circle, rect, path"))
        if (outside(mark.getBoundingClientRect())) faults.push(`a ${mark.tagName} is clipped`);
    return faults.map(fault => `${svg.ariaLabel ?? svg.firstElementChild.textContent}: ${fault}`);
})"""

# The lowest contrast, as WCAG defines it, between a label and what it is written on.
LOWEST_CONTRAST = """() => {
    const light = colour => colour.match(/[\\d.]+/g).slice(0, 3).map(c => c / 255)
        .map(c => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4)
        .reduce((sum, c, index) => sum + c * [0.2126, 0.7152, 0.0722][index], 0.05);
    return Math.min(...[...document.querySelectorAll("text")].map(text => {
        const ground = text.matches(".paper") ? getComputedStyle(text.previousElementSibling).fill
            : getComputedStyle(text.closest(".card")).backgroundColor;
        const ratio = light(getComputedStyle(text).fill) / light(ground);
        return Math.max(ratio, 1 / ratio);
    }));
}"""

# The boxes that hide some of their text or picture, across ("Width") or down ("Height").
HIDDEN_TEXT = """side => [...document.querySelectorAll("pre, textarea, div, figure, form")]
    // On a screen, a drawing in ASCII, a grid or a caret has to scroll, and never wraps.
    .filter(box => side == "Height" || window.medium == "print"
        || getComputedStyle(box).whiteSpace != "pre")
    .filter(box => !box.matches(".document pre"))
    .filter(box => getComputedStyle(box).overflow != "visible")
    .filter(box => box["scroll" + side] > box["client" + side] + 1)
    .map(box => box.outerHTML.slice(0, 80))"""

SMALLEST_SCALE = """() => Math.min(...[...document.querySelectorAll("svg")]
    .map(svg => svg.getBoundingClientRect().width / svg.viewBox.baseVal.width).filter(Boolean))"""

BROKEN_WORDS = """() => [...document.querySelectorAll("table *")].flatMap(e => [...e.childNodes])
    .filter(node => node.nodeType == Node.TEXT_NODE)
    .flatMap(node => [...node.data.matchAll(/\\S+/g)].filter(word => {
        const range = new Range();
        range.setStart(node, word.index);
        range.setEnd(node, word.index + word[0].length);
        return range.getClientRects().length > 1;
    }).map(word => word[0]))"""

PICKED_OUT_IS_IN_SIGHT = """() => {
    const button = document.activeElement;
    const {top, bottom} = button.form.querySelector(`.part${button.value}`).getBoundingClientRect();
    const seen = Math.min(bottom, innerHeight) - Math.max(top, 0);
    return seen >= Math.min(bottom - top, innerHeight / 2) - 2;
}"""

# The first line of each listing in sight that takes more lines than its text has.
WRAPPED_BOXES = """() => [...document.querySelectorAll("pre")].filter(box => {
    const lines = (box.clientHeight - 16) / parseFloat(getComputedStyle(box).lineHeight);
    return lines > box.textContent.trim().split("\\n").length + 0.5;
}).map(box => box.textContent.split("\\n")[0])"""

# Columns break by the same rules as pages do, and a script can see where they did.
PARTED_STEPS = """() => [610, 730, 850, 970].flatMap(height => {
    document.body.style = `height: ${height}px; columns: 700px; gap: 0; column-fill: auto`;
    const sheet = element => Math.floor(element.getClientRects()[0].left / 700);
    return [...document.querySelectorAll("li:has(svg)")]
        .filter(step => sheet(step.querySelector("p")) != sheet(step.querySelector("svg")))
        .map(step => step.innerText.slice(0, 40));
})"""

# Firefox cannot be told to emulate a medium, so the page's own media queries are rewritten.
_REWRITE_QUERIES = """([medium, scheme]) => {
    window.medium = medium;
    if (!navigator.userAgent.includes("Firefox")) return;
    const [always, never] = ["(min-width: 0px)", "(max-width: 0px)"];
    const rewrite = rules => [...rules].forEach(rule => {
        if (rule.media) rule.media.mediaText = (rule.written ??= rule.media.mediaText)
            .replace(/screen|print/, name => name == medium ? always : never)
            .replace("(prefers-color-scheme: dark)", scheme == "dark" ? always : never);
        rewrite(rule.cssRules ?? []);
    });
    for (const sheet of document.styleSheets) rewrite(sheet.cssRules);
}"""


def emulate(page, medium="screen", scheme="light"):
    page.emulate_media(media=medium, color_scheme=scheme)
    page.evaluate(_REWRITE_QUERIES, [medium, scheme])


def fits(page):
    """Whether the page is no wider than its window."""
    return page.locator(":root").evaluate("root => root.scrollWidth == root.clientWidth")


def style(locator, name):
    return locator.evaluate(f"element => getComputedStyle(element).{name}")
