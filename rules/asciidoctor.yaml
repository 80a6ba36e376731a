# Asciidoctor's HTML, and the base of Antora.
detect: ['meta[name="generator"][content^="Asciidoctor"]']

main: ['body > div#header > h1, body > div#content, body > div#footnotes']
junk:
  ids: [toc]
  selectors: [a.anchor, '.colist > table td:first-child']
code:
  titles: [.listingblock > .title, .literalblock > .title]
admonitions:
  boxes: [.admonitionblock, .sidebarblock]
  titles: [.admonitionblock td.icon, 'div.title:not(.imageblock > *, .listingblock > *, .literalblock > *, td.icon > *)', td.hdlist1]
tabs:
  labels: [.tablist li.tab]
  panels: [.tabpanel]
tasks:
  boxes: ['.checklist i:is(.fa-square-o, .fa-check-square-o)']
  done: [i.fa-check-square-o]
rename:
  - {select: [.admonitionblock > table, .hdlist > table], to: div}
  - {select: [span.line-through], to: del}
  - {select: [.imageblock], to: figure}
  - {select: [.imageblock > .title], to: figcaption}
  - {select: [.colist > table], to: ol}
  - {select: ['.colist > table > tbody > tr'], to: li}
math: [.stemblock > .content]
math_in_text: true
