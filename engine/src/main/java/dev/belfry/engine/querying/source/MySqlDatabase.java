package dev.belfry.engine.querying.source;

import dev.belfry.rules.config.SourceConfig;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;

/** MySQL and MariaDB, through MariaDB's driver. */
final class MySqlDatabase implements Database {
    /** These modes change where a string ends. Those after the first two turn ANSI_QUOTES back on. */
    private static final List<String> UNWANTED_MODES =
            List.of("NO_BACKSLASH_ESCAPES", "ANSI_QUOTES", "ANSI", "DB2", "MAXDB", "MSSQL", "ORACLE", "POSTGRESQL");

    private static final String OWN_AUTHORITY =
            "If it is the one that MySQL made for itself, copy ca.pem from the server's"
                    + " data folder, and add ?sslMode=verify-ca&serverSslCert=/path/to/ca.pem to the url";

    private static final int LOCK_WAIT_TIMEOUT = 1205;

    private final String url;
    private final Properties properties;
    private final Duration backstop;

    MySqlDatabase(SourceConfig.Jdbc config, Duration backstop) {
        this.backstop = backstop;
        url = config.url().reveal().replaceFirst("^jdbc:mysql:", "jdbc:mariadb:");
        properties = Drivers.properties(
                config,
                Map.of(
                        "allowLocalInfile", "false",
                        // A TINYINT(1) can hold any small number, and true would hide which.
                        "tinyInt1isBit", "false",
                        "yearIsDateType", "false",
                        "connectTimeout", "10000",
                        "socketTimeout", String.valueOf(Math.min(backstop.toMillis(), Integer.MAX_VALUE))));
    }

    @Override
    public Connection connect() throws SQLException {
        try {
            return Drivers.connect(new org.mariadb.jdbc.Driver(), url, properties, setUp());
        } catch (SQLException e) {
            throw explainCertificate(e);
        }
    }

    /** The driver's own advice is to trust any certificate. */
    private static SQLException explainCertificate(SQLException failure) {
        String said = String.valueOf(failure.getMessage()).toLowerCase(Locale.ROOT);
        if (said.contains("self signed") || said.contains("pkix path")) {
            return new SQLException(
                    "the server's certificate is from no authority that Belfry trusts. " + OWN_AUTHORITY);
        }
        return said.contains("hostname verification failed")
                ? new SQLException("the server's certificate does not name this host. " + OWN_AUTHORITY)
                : failure;
    }

    @Override
    public Transaction beginReading(Connection connection, String sql) throws SQLException {
        Drivers.run(connection, "START TRANSACTION READ ONLY");
        return () -> Drivers.run(connection, "ROLLBACK");
    }

    @Override
    public boolean isLocked(SQLException failure) {
        return failure.getErrorCode() == LOCK_WAIT_TIMEOUT;
    }

    /** Each server names its time limit differently, and skips the other's comment. MySQL would cache table sizes for a day. */
    private String setUp() {
        String modes = "@@sql_mode";
        for (String mode : UNWANTED_MODES) {
            modes = "REPLACE(" + modes + ", '" + mode + "', '')";
        }
        return "SET time_zone = '+00:00', lock_wait_timeout = 1, div_precision_increment = 4, sql_mode = %s /*!50708 , max_execution_time = %s */ /*!80003 , information_schema_stats_expiry = 0 */ /*M! , max_statement_time = %s */"
                .formatted(modes, backstop.toMillis(), backstop.toSeconds());
    }
}
