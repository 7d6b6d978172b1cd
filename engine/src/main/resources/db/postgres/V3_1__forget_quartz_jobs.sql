-- Quartz stores the names of job and trigger classes, which have moved. The daemon adds its jobs again as it starts.
delete from qrtz_fired_triggers;
delete from qrtz_blob_triggers;
delete from qrtz_simple_triggers;
delete from qrtz_triggers;
delete from qrtz_job_details;
