package dev.belfry.engine.querying.source.jdbc;

import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.querying.source.ResultRow;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** The rows of a result set. Cells are read once and in order, as some drivers require. */
final class JdbcRows {
    private static final Pattern SIZED = Pattern.compile("(?i)numeric|decimal|number|varchar|char|bpchar");
    private static final int UNBOUNDED = 1 << 24;

    private final ResultSet result;

    private final CellReaders.Reader[] readers;
    private final ResultRow row;

    JdbcRows(ResultSet result, JdbcSessions sessions) throws SQLException {
        this.result = result;
        ResultSetMetaData metaData = result.getMetaData();
        List<Column> found = new ArrayList<>();
        readers = new CellReaders.Reader[metaData.getColumnCount()];
        for (int i = 1; i <= readers.length; i++) {
            String type = sessions.typeName(result, i);
            Column column = new Column(
                    metaData.getColumnLabel(i),
                    type + size(type, metaData, i),
                    sessions.kind(type, metaData.getColumnType(i)));
            found.add(column);
            readers[i - 1] = sessions.reader(column.kind(), metaData.getColumnType(i));
        }
        row = new ResultRow(found);
    }

    /** The declared size, for the types that have one. Unbounded ones report 0 or a huge length. */
    private static String size(String type, ResultSetMetaData metaData, int column) throws SQLException {
        if (!SIZED.matcher(type).matches()) {
            return "";
        }
        int precision = metaData.getPrecision(column);
        if (precision <= 0 || precision >= UNBOUNDED) {
            return "";
        }
        boolean text = type.toUpperCase(Locale.ROOT).contains("CHAR");
        return text ? "(" + precision + ")" : "(" + precision + "," + metaData.getScale(column) + ")";
    }

    boolean next() throws SQLException {
        if (!result.next()) {
            return false;
        }
        for (int i = 0; i < readers.length; i++) {
            row.set(i, readers[i].read(result, i + 1));
        }
        return true;
    }

    ResultRow current() {
        return row;
    }
}
