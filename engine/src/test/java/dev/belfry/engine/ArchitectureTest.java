package dev.belfry.engine;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMethodCall;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    /** A package may use those on its own line and below. */
    private static final List<List<String>> LAYERS = List.of(
            List.of("interfaces.cli"),
            List.of("interfaces.web", "interfaces.demo"),
            List.of("alerting.daemon"),
            List.of("alerting.replay"),
            List.of("alerting.delivery", "alerting.schedule"),
            List.of("alerting.store"),
            List.of("alerting.alert"),
            List.of("querying.dbt", "querying.explain", "querying.lineage"),
            List.of("querying.suggest", "querying.report", "querying.estimate"),
            List.of("querying.cost", "querying.evaluate"),
            List.of("querying.plan", "querying.watch"),
            List.of("querying.criteria"),
            List.of("querying.source", "querying.verdict"),
            List.of("support"));

    private static final String[] PURE =
            engine(Stream.of("alerting.alert", "querying.criteria", "querying.watch.table"));
    private static final String TESTS = ArchitectureTest.class
            .getProtectionDomain()
            .getCodeSource()
            .getLocation()
            .getPath();
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(location -> !location.contains(TESTS))
            .importPackages("dev.belfry");

    @Test
    void everyPackageOfTheEngineIsInALayer() {
        noClasses()
                .that()
                .resideInAPackage("dev.belfry.engine..")
                .should()
                .resideOutsideOfPackages(engine(LAYERS.stream().flatMap(List::stream)))
                .check(CLASSES);
    }

    @Test
    void importsPointDownTheLayers() {
        for (int layer = 1; layer < LAYERS.size(); layer++) {
            noClasses()
                    .that()
                    .resideInAnyPackage(engine(LAYERS.get(layer).stream()))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(engine(LAYERS.stream().limit(layer).flatMap(List::stream)))
                    .allowEmptyShould(true)
                    .check(CLASSES);
        }
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("dev.belfry.(**)").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void onlyTheScheduleKnowsQuartz() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.belfry.engine.alerting.schedule..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.quartz..")
                .check(CLASSES);
    }

    @Test
    void alertsAndCriteriaDoNoInputOrOutput() {
        noClasses()
                .that()
                .resideInAnyPackage(PURE)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.nio.file..", "java.sql..", "org.jdbi..", "okhttp3..", "org.slf4j..")
                .orShould()
                .dependOnClassesThat()
                .haveNameMatching(
                        "dev.belfry.engine.querying.source.(Source|databases.Sources)|java.io.File.*|java.net.(.*Socket|http..*|URL)")
                .check(CLASSES);
    }

    @Test
    void alertsAndCriteriaReadNoClock() {
        noClasses()
                .that()
                .resideInAnyPackage(PURE)
                .should()
                .callMethodWhere(named("java.time.(\\w+.now|(Clock|InstantSource).\\w+)|java.lang.System.\\w*Time\\w*"))
                .check(CLASSES);
    }

    private static DescribedPredicate<JavaMethodCall> named(String pattern) {
        return DescribedPredicate.describe(
                "the method is " + pattern,
                call -> (call.getTargetOwner().getName() + "." + call.getName()).matches(pattern));
    }

    private static String[] engine(Stream<String> names) {
        return names.map(name -> "dev.belfry.engine." + name + "..").toArray(String[]::new);
    }
}
