# DocBook XSL stylesheets, as used by PostgreSQL and Debian.
detect: ['meta[name="generator"][content^="DocBook"]', 'div.navheader ~ div.navfooter']

main: ['div#docContent', body]
junk:
  classes: [navheader, navfooter, id_link]
  selectors:
    - 'div:is(.note, .tip, .warning, .caution, .important) > table td[rowspan]:has(> img)'
    - 'div.qandaset > :is(dl, ul)'  # the questions once more
    - 'div.qandaset > table > tbody > tr:is(.question, .answer) > td:first-child'
    - '.calloutlist > table > tbody > tr > td:first-child'
skip:
  index page: {select: div.index div.indexdiv}
admonitions:
  boxes: [div.note, div.tip, div.warning, div.caution, div.important, div.sidebar]
  titles:
    - 'div:is(.note, .tip, .warning, .caution, .important) > .title'
    - 'div:is(.note, .tip, .warning, .caution, .important) > table > tbody > tr > th'
    # In HTML 5; the older stylesheets make them bold themselves.
    - div.toc-title
    - div.example-title
    - div.table-title
    - div.equation-title
    - div.procedure-title
    - div.sidebar-title
    - tr.question > td + td
rename:
  - {select: ['div:is(.note, .tip, .warning, .caution, .important) > table', div.qandaset > table], to: div}
  - {select: [.calloutlist > table], to: ol}
  - {select: [.calloutlist > table > tbody > tr], to: li}
  - {select: [table.blockquote], to: blockquote}
  - {select: [div.literallayout > p], to: pre}
  - {select: [div.figure], to: figure}
  - {select: [div.figure > p.title, div.figure-title], to: figcaption}
  - {select: [dl.toc, div.toc dl, 'div[class^="list-of-"] > dl'], to: ul}
  - {select: [div.toc dt, 'div[class^="list-of-"] dt'], to: li}
signatures: [table.funcprototype-table, div.cmdsynopsis]
