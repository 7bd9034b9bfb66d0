package io.topn.tck.shards;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.logging.Logger;

/** A database that TopN knows nothing of: {@code jdbc:unruly:NAME} is the in-memory database of that name, with faults added. */
final class UnrulyDriver implements Driver {
    private static final String PREFIX = "jdbc:unruly:";

    final AtomicInteger open = new AtomicInteger();
    final AtomicInteger mostOpen = new AtomicInteger();
    final List<String> queries = Collections.synchronizedList(new ArrayList<>());

    volatile UnaryOperator<String> rewrite = UnaryOperator.identity();
    volatile Fault fault = (database, method) -> {};

    /** Runs before each call, on any JDBC object. */
    interface Fault {
        void before(String database, String method) throws Exception;
    }

    @Override
    public Connection connect(String url, Properties properties) throws SQLException {
        if (!acceptsURL(url)) {
            return null;
        }
        String database = url.substring(PREFIX.length()).replaceFirst("\\?.*", "");
        if (database.equals("down")) {
            throw new SQLException(
                    "cannot reach " + url + " with " + properties + " or " + url.substring(url.indexOf('=') + 1),
                    "08001");
        }
        Connection connection = DriverManager.getConnection("jdbc:topn:mem:" + database);
        mostOpen.accumulateAndGet(open.incrementAndGet(), Math::max);
        return (Connection) watched(connection, Connection.class, database);
    }

    private Object watched(Object target, Class<?> type, String database) {
        return Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    fault.before(database, method.getName());
                    if (method.getName().equals("prepareStatement")) {
                        queries.add((String) arguments[0]);
                        arguments[0] = rewrite.apply((String) arguments[0]);
                    } else if (method.getName().equals("close") && type == Connection.class) {
                        open.decrementAndGet();
                    }
                    try {
                        Object result = method.invoke(target, arguments);
                        return result instanceof Statement || result instanceof ResultSet
                                ? watched(result, method.getReturnType(), database)
                                : result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }

    @Override
    public boolean acceptsURL(String url) {
        return url.startsWith(PREFIX);
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(String url, Properties properties) {
        return new DriverPropertyInfo[0];
    }

    @Override
    public int getMajorVersion() {
        return 1;
    }

    @Override
    public int getMinorVersion() {
        return 0;
    }

    @Override
    public boolean jdbcCompliant() {
        return false;
    }

    @Override
    public Logger getParentLogger() {
        return Logger.getGlobal();
    }
}
