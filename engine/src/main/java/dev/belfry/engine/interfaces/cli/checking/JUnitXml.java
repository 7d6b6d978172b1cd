package dev.belfry.engine.interfaces.cli.checking;

import dev.belfry.engine.interfaces.cli.checking.TestCommand.Result;
import dev.belfry.engine.interfaces.cli.frame.Terminal;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** The results of rule tests in the form that CI services read. */
final class JUnitXml {
    private JUnitXml() {}

    static void write(Path file, List<Result> results) throws IOException, XMLStreamException {
        Files.createDirectories(Objects.requireNonNull(file.toAbsolutePath().getParent()));
        try (Writer out = Files.newBufferedWriter(file)) {
            XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(out);
            xml.writeStartDocument("UTF-8", "1.0");
            xml.writeStartElement("testsuite");
            xml.writeAttribute("name", "belfry");
            xml.writeAttribute("tests", String.valueOf(results.size()));
            xml.writeAttribute("failures", count(results, "failed"));
            xml.writeAttribute("errors", count(results, "error"));
            for (Result result : results) {
                write(xml, result);
            }
            xml.writeEndDocument();
            xml.close();
        }
    }

    private static void write(XMLStreamWriter xml, Result result) throws XMLStreamException {
        xml.writeStartElement("testcase");
        xml.writeAttribute("name", legal(result.name()));
        xml.writeAttribute("classname", legal(result.file()));
        xml.writeAttribute("file", legal(result.file()));
        xml.writeAttribute("line", String.valueOf(result.line()));
        if (!result.passed()) {
            xml.writeStartElement(result.status().equals("error") ? "error" : "failure");
            xml.writeCharacters(
                    result.differences().stream().map(JUnitXml::legal).collect(Collectors.joining("\n")));
            xml.writeEndElement();
        }
        xml.writeEndElement();
    }

    private static String count(List<Result> results, String status) {
        return String.valueOf(results.stream()
                .filter(result -> result.status().equals(status))
                .count());
    }

    private static String legal(String text) {
        return Terminal.harmless(text).replaceAll("[\\p{Cs}\\x{FFFE}\\x{FFFF}]", "?");
    }
}
