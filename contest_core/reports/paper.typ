// Lays out papers, each a list of blocks. All text arrives as data, and is never read as markup.
#let file = json(bytes(sys.inputs.paper))
#let (good, bad, grey) = (rgb("#12756a"), rgb("#b8501c"), rgb("#566070"))
#let leading = 0.62em
#let margin = (x: 25mm, top: 18mm, bottom: 22mm)

#set document(title: file.title, author: file.author)
#set text(font: file.fonts, size: 10pt, lang: file.papers.first().language, fill: rgb("#1b2330"))
#set par(leading: leading, spacing: 0.95em)
#show title: set text(19pt)
#show heading: set text(11.5pt)
#show heading: set block(width: 100%, above: 1.4em, below: 0.7em)

// A long run of characters may break anywhere, so that it stays on the page.
#let long-run = regex("[!-~]{45,}")
#show long-run: run => run.text.clusters().map(box).join(h(0pt, weak: true))

// Typst takes no direction from the text. A line may be a person's words, or English that leads up to them.
#let rtl-letter = regex("[\\p{L}&&[\\p{Arabic}\\p{Hebrew}\\p{Syriac}\\p{Thaana}\\p{Nko}\\p{Adlam}]]")
#let letter = regex("\\p{L}")
#let mostly-rtl(words) = {
  let spoken = words.split().filter(word => letter in word)
  2 * spoken.filter(word => rtl-letter in word).len() > spoken.len()
}
#let (ltr-mark, rtl-start, rtl-end) = ("\u{200e}", "\u{2067}", "\u{2069}")
// Boxes have no direction, so without marks a long link would be spelled backwards.
#let marked(words) = words.replace(long-run, run => ltr-mark + run.text + ltr-mark)
#let directed(words) = {
  let start = words.position(rtl-letter)
  if start == none { return par(if words == "" { sym.space.nobreak } else { words }) }
  let (lead, rest) = (words.slice(0, start), words.slice(start))
  if letter not in lead and mostly-rtl(rest) {
    return block(width: 100%, text(dir: rtl, par(marked(words))))
  }
  let own = if lead.ends-with("“") { rest.split("”").first() } else { rest }
  if mostly-rtl(own) { return par(lead + rtl-start + marked(own) + rtl-end + rest.slice(own.len())) }
  par(marked(words).replace(": ", ltr-mark + ": ")) // or a value would change places with its label
}
#let lines(words, whole: it => it) = if rtl-letter in words {
  block(width: 100%, {
    set par(spacing: leading)
    words.split("\n").map(directed).join()
  })
} else {
  whole(words.split("\n").map(line => [#line]).join(linebreak()))
}
#let paragraph = lines.with(whole: par)

#let chart(alt, body) = figure(alt: alt, kind: image, outlined: false, align(left, body))

#let score(row, threshold) = {
  block(below: 0.45em, row.label)
  block(width: 100%, height: 9pt, fill: luma(232), above: 0pt, {
    place(rect(width: row.value * 100%, height: 100%, fill: if row.good { good } else { bad }))
    place(dx: threshold * 100%, dy: -3pt, line(angle: 90deg, length: 15pt, stroke: 1.2pt))
  })
}

#let effect(row, reach) = {
  let size = calc.abs(row.value) / reach * 100%
  let shape = rect(width: size, height: 8pt, fill: if row.value > 0 { good } else { bad })
  (row.label, if row.value < 0 { align(right, shape) }, if row.value > 0 { shape }, align(right, row.text))
}

// A bar from zero, or else a dot. `low` and `high` are the ends of its interval, and `mark` is a value to compare with.
#let gauge(row, it) = block(width: 100%, height: 9pt, fill: luma(242), {
  let at(value) = calc.min(value / it.reach, 1) * 100%
  if it.mark == none {
    place(rect(width: at(row.value), height: 100%, fill: rgb("#8fb0d4")))
  } else {
    place(dx: at(it.mark), dy: -3pt, line(angle: 90deg, length: 15pt, stroke: 0.6pt + grey))
    place(dx: at(row.value) - 3pt, dy: 1.5pt, circle(radius: 3pt, fill: rgb("#27496d")))
  }
  if row.low != none {
    place(dx: at(row.low), dy: 4.5pt, line(length: at(row.high) - at(row.low), stroke: 1pt + rgb("#27496d")))
  }
})

#let head(it) = {
  let window = pad(top: it.top * 1mm - margin.top, block(width: 80mm, paragraph(it.to)))
  let beside = paragraph(it.sender) + v(0.6em) + text(9pt, paragraph(it.about))
  let indent = it.left * 1mm - margin.x
  // The empty column keeps the subject out of the window.
  let clear = v(it.top * 1mm - margin.top + 33mm)
  if indent == 0mm {
    grid(columns: (0mm, 92mm, 1fr), clear, window, beside)
  } else {
    grid(columns: (0mm, indent - 10mm, 10mm, 1fr), clear, beside, [], window)
  }
}

#let kinds(words) = (
  title: it => title(it.text),
  head: head,
  subject: it => {
    show title: set text(14pt)
    title(it.text)
  },
  signature: it => block(above: 1.4em, paragraph(it.closing) + v(11mm) + paragraph(it.text)),
  remark: it => if it.text != "" { block(inset: 7pt, width: 100%, stroke: 0.6pt + grey, paragraph(it.text)) },
  heading: it => {
    set text(dir: rtl) if mostly-rtl(it.text)
    heading(it.text)
  },
  text: it => paragraph(it.text),
  small: it => text(8.5pt, grey, paragraph(it.text)),
  list: it => list(..it.items.map(lines)),
  rights: it => list(..it.items.zip(it.titles).map(((text, title)) => [#strong(title). #lines(text)])),
  box: it => block(width: 100%, inset: 10pt, fill: luma(244), stroke: (left: 3pt + grey), {
    par(text(12pt, weight: "bold", it.text))
    if it.detail != "" { paragraph(it.detail) }
  }),
  access: it => if "code" not in it { paragraph(it.text) } else {
    block(breakable: false, grid(
      columns: (1fr, 2.9cm),
      column-gutter: 1em,
      paragraph(it.text) + par(text(14pt, weight: "bold", it.code)),
      image(bytes(it.svg), format: "svg", width: 100%, alt: it.alt),
    ))
  },
  table: it => table(
    columns: (1fr,) * it.header.len(),
    stroke: (x, y) => (bottom: 0.4pt + luma(200)),
    inset: (left: 0pt, right: 8pt, y: 4.5pt),
    table.header(..it.header.map(strong)),
    ..it.rows.flatten().map(lines),
  ),
  findings: it => enum(spacing: 0.95em, ..it.items.zip(it.titles).map(((text, title)) => [#strong(title). #lines(text)])),
  caption: it => block(sticky: true, above: 1.2em, strong(lines(it.text))),
  // The first `words` columns hold text, and the others figures.
  figures: it => block(breakable: it.rows.len() > 12, text(9pt, table(
    columns: (1fr,) * it.words + (auto,) * (it.header.len() - it.words),
    align: (x, y) => (if x < it.words { left } else { right }) + (if y == 0 { bottom } else { top }),
    stroke: (x, y) => (bottom: 0.4pt + luma(200)),
    inset: (x, y) => (left: if x == 0 { 0pt } else { 12pt }, right: 0pt, y: 4pt),
    table.header(..it.header.map(title => strong(lines(title)))),
    ..it.rows.flatten().map(lines),
  ))),
  gauges: it => chart(it.alt, text(9pt, grid(
    columns: (5fr, 5fr, 3.2em),
    gutter: 6pt,
    align: horizon,
    ..it.rows.map(row => (lines(row.label), gauge(row, it), align(right, row.text))).flatten(),
  ))),
  scores: it => chart(it.alt, {
    for row in it.rows { score(row, it.threshold) }
    text(8.5pt, grey, it.note)
  }),
  effects: it => block(sticky: true, par(it.text)) + chart(it.alt, grid(
    columns: (3.2fr, 1fr, 1fr, 2.8em),
    row-gutter: 6pt,
    align: horizon,
    [], align(right, text(8.5pt, grey)[#words.lowers #h(4pt)]), text(8.5pt, grey)[#h(4pt) #words.raises], [],
    ..it.rows.map(row => effect(row, it.reach)).flatten(),
  )),
  vote: it => chart(it.alt, {
    grid(columns: (1fr,) * 40, row-gutter: 3pt, ..range(it.total).map(seat => {
      if seat < it.yes { circle(radius: 3.6pt, fill: good) } else { circle(radius: 3.2pt, stroke: 0.8pt + bad) }
    }))
    text(8.5pt, grey)[#words.ballot]
  }),
)

#let draw(blocks, kinds) = for it in blocks {
  if it.kind == "together" {
    block(above: 1.4em, width: 100%, breakable: it.breakable, draw(it.blocks, kinds))
  } else {
    kinds.at(it.kind)(it)
  }
}

#for (at, paper) in file.papers.enumerate(start: 1) {
  let numbering = if file.papers.len() > 1 { "1" } else { "1 / 1" }
  set text(lang: paper.language)
  set page(paper: paper.size, margin: margin, footer: text(8pt, grey, grid(
    columns: (1fr, auto),
    column-gutter: 2em,
    paper.footer,
    [#paper.words.page #context counter(page).display(numbering, both: file.papers.len() == 1)],
  )))
  counter(page).update(1)
  draw(paper.blocks, kinds(paper.words))
  if at < file.papers.len() { pagebreak(to: "odd") }
}
