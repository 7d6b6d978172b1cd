package dev.belfry.engine.querying.source;

import dev.belfry.rules.sql.Syntax;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The current row of a result set. Cells are read once and in order, as some drivers require. */
final class JdbcRow implements ResultRow {
    private static final Pattern SIZED = Pattern.compile("(?i)numeric|decimal|number|varchar|char|bpchar");
    private static final int UNBOUNDED = 1 << 24;

    private final ResultSet result;
    private final List<Column> columns;
    private final Cells.Reader[] readers;
    private final @Nullable Object[] values;

    JdbcRow(ResultSet result, Database database, Syntax syntax) throws SQLException {
        this.result = result;
        ResultSetMetaData metaData = result.getMetaData();
        List<Column> found = new ArrayList<>();
        readers = new Cells.Reader[metaData.getColumnCount()];
        for (int i = 1; i <= readers.length; i++) {
            String type = database.typeName(result, i);
            Column column = new Column(
                    metaData.getColumnLabel(i),
                    type + size(type, metaData, i),
                    Cells.kind(syntax, type, metaData.getColumnType(i)));
            found.add(column);
            readers[i - 1] = Cells.reader(syntax, column, metaData.getColumnType(i));
        }
        columns = List.copyOf(found);
        values = new Object[columns.size()];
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
        for (int i = 0; i < values.length; i++) {
            values[i] = readers[i].read(result, i + 1);
        }
        return true;
    }

    @Override
    public List<Column> columns() {
        return columns;
    }

    @Override
    public @Nullable Object value(int column) {
        return values[column];
    }

    @Override
    public @Nullable String text(int column) {
        return ResultRow.spell(values[column]);
    }
}
