package io.topn.hibernate;

import jakarta.persistence.Timeout;
import java.sql.Connection;
import org.hibernate.Timeouts;
import org.hibernate.dialect.lock.internal.Helper;
import org.hibernate.dialect.lock.internal.PostgreSQLLockingSupport;
import org.hibernate.engine.spi.SessionFactoryImplementor;

/** Gives a lock its own timeout through the setting {@code lock_timeout}, which is shown in milliseconds. */
final class TopNLockingSupport extends PostgreSQLLockingSupport {
    static final TopNLockingSupport INSTANCE = new TopNLockingSupport();

    @Override
    public Timeout getLockTimeout(Connection connection, SessionFactoryImplementor factory) {
        return Helper.getLockTimeout(
                "show lock_timeout",
                row -> row.getLong(1) == 0
                        ? Timeouts.WAIT_FOREVER
                        : Timeout.milliseconds((int) Math.min(row.getLong(1), Integer.MAX_VALUE)),
                connection,
                factory);
    }

    @Override
    public void setLockTimeout(Timeout timeout, Connection connection, SessionFactoryImplementor factory) {
        int millis = timeout.milliseconds() == Timeouts.WAIT_FOREVER_MILLI ? 0 : Math.max(1, timeout.milliseconds());
        Helper.setLockTimeout(millis, "set local lock_timeout = %s", connection, factory);
    }
}
