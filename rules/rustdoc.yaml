# rustdoc, as on docs.rs.
detect: ['meta[name="generator"][content="rustdoc"]']

main: ['section#main-content', 'section#main']
junk:
  # Every type has these, so they say nothing about this one.
  ids: [synthetic-implementations, synthetic-implementations-list, blanket-implementations, blanket-implementations-list]
  classes: [rustdoc-breadcrumbs, sub-heading, out-of-band, rightside, anchor, doc-anchor, tooltip, hideme, test-arrow, example-line-numbers, src-line-numbers, scrape-help, hide-more]
  selectors:
    - a.src
    - 'span[data-nosnippet]'
    # A trait's method that has only the trait's own summary
    - 'details.method-toggle:has(> summary > .trait-impl):has(> .docblock > a:last-child)'
skip:
  source listing: {select: 'body.rustdoc:is(.src, .source)'}
  index page: {select: body.rustdoc.sys, path: all.html}
  help page: {select: body.rustdoc.sys, path: [help.html, settings.html, scrape-examples-help.html]}
code:
  language_classes: ['^(rust)\b']
admonitions:
  boxes: [div.warning]
rename:
  - {select: [span.section-header], to: p}
signatures: [.code-header]
