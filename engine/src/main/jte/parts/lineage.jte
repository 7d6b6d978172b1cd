@import dev.belfry.engine.interfaces.web.page.Diagram
@param Diagram diagram
<section class="card" id="lineage">
    <header><h2>Lineage <small>${diagram.summary()}</small></h2></header>
    <div class="scroll" tabindex="0">
        <svg class="lineage" width="${diagram.width()}" height="${diagram.height()}" viewBox="0 0 ${diagram.width()} ${diagram.height()}" role="group" aria-label="Tables from upstream to downstream">
            @for(Diagram.Line line : diagram.lines())
                <path class="${line.troubled() ? "troubled" : "calm"}" d="${line.path()}"></path>
            @endfor
            @for(Diagram.Box box : diagram.boxes())
                <a href="${box.link()}" rel="noreferrer" class="${box.style()}">
                    <title>${box.title()}</title>
                    <rect x="${box.x()}" y="${box.y()}" width="${Diagram.BOX_WIDTH}" height="${Diagram.BOX_HEIGHT}" rx="8"></rect>
                    <text x="${box.x() + 10}" y="${box.y() + (box.note().isEmpty() ? 24 : 17)}">${box.name()}</text>
                    <text x="${box.x() + 10}" y="${box.y() + 32}" class="note">${box.note()}</text>
                </a>
            @endfor
        </svg>
    </div>
</section>
