@import dev.belfry.engine.interfaces.web.page.Frame
@import gg.jte.Content
@param Frame frame
@param String title
@param Content body
<!doctype html>
<html lang="en" data-zone="${frame.zoneName()}">
<head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta name="htmx-config" content='{"allowEval": false, "allowScriptTags": false, "includeIndicatorStyles": false, "historyEnabled": false, "disableInheritance": true}'>
    <base href="${frame.root()}">
    <title>${title} · Belfry</title>
    <link rel="icon" href="assets/logo.svg">
    <link rel="stylesheet" href="assets/uPlot.min.css">
    <link rel="stylesheet" href="assets/console.css">
    <script defer src="assets/htmx.min.js"></script>
    <script defer src="assets/uPlot.iife.min.js"></script>
    <script type="module" src="assets/console.js"></script>
</head>
<body>
${body}
</body>
</html>
