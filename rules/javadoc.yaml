# Javadoc, from JDK 8 on.
detect:
  - 'meta[name="generator"][content^="javadoc"]'
  - 'div.topNav a:is([name="navbar.top"], [id="navbar.top"])'
  - '.indexContainer a[target$="Frame"]'
  - h1.bar ~ div.indexContainer
  - h1.bar ~ main.indexContainer
  - 'div.mainContainer iframe[name="classFrame"]'

main: ['main[role="main"]', 'body > div.header, body > div.contentContainer']
junk:
  classes: [table-tabs, anchor-link, tabEnd, source-line-no]
  selectors: [div.caption, 'caption:has(> span > .tabEnd, > .tabEnd)']
skip:
  index page:
    select: >-
      body:is(.index-page, .all-classes-index-page, .all-packages-index-page, .tree-page,
      .package-tree-page, .class-use-page, .package-use-page)
  # Before JDK 13 only its name tells what a page is.
  older index page:
    path:
      - allclasses*.html
      - allpackages-index.html
      - index-all.html
      - index-files/
      - class-use/
      - package-use.html
      - overview-tree.html
      - package-tree.html
      - overview-frame.html
      - package-frame.html
      - help-doc.html
  frameset: {select: 'iframe[name="classFrame"]'}
  help page: {select: body.help-page}
  search page: {select: body.search-page}
  source listing: {select: body.source-page}
grids:
  tables: [div.summary-table, div.details-table]
  headers: [.table-header]
rename:
  # Lists that only lay out the page
  - select:
      - ul.summary-list
      - ul.details-list
      - ul.member-list
      - ul.block-list
      - ul.blockList
      - ul.blockListLast
      - ul.inheritance
    to: div
  - {select: [div.header > h2.title], to: h1}
signatures: [.type-signature, .member-signature, .package-signature, .module-signature]
