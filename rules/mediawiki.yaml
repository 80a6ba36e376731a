# MediaWiki, with any skin.
detect: ['meta[name="generator"][content^="MediaWiki"]', body.mediawiki]

main: ['h1#firstHeading, div#mw-content-text']
junk:
  ids: [toc]
  classes: [mw-editsection, mw-cite-backlink, mw-jump-link, mw-pt-languages, printfooter, navbox, magnify, noarticletext]
  selectors: [sup.noprint]
skip:
  search page: {select: body.mw-special-Search}
  generated page: {select: body.ns-special}
  editing page: {select: 'body:is(.action-edit, .action-submit, .action-history, .action-info)'}
  comparison of revisions: {select: 'div#mw-content-text > table.diff'}
  redirect stub: {select: 'div.redirectMsg, meta[http-equiv="refresh" i][content*=";"]', max_chars: 500}
  404 page: {select: 'div#mw-content-text > div.noarticletext:not(:has(~ .mw-category-generated))'}
admonitions:
  boxes: [.mw-parser-output .mw-message-box, .mw-parser-output .cdx-message]
rename:
  - {select: [div.thumb], to: figure}
  - {select: [div.thumbcaption], to: p}
footnotes: [ol.references > li]
math: [.mwe-math-element, .mwe-math-fallback-source-inline, .mwe-math-fallback-source-display]
