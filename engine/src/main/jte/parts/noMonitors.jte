@template.parts.empty("flask", "No monitors yet", text = @`Add a file to the rules folder, and Belfry picks it up. You can <a href="try">try a rule</a> first.`)
