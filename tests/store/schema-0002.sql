-- A database as Ringback wrote it at schema 0002: a whole call, one that a crash left open, and a speaker.
BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0002');
CREATE TABLE calls (
	id TEXT NOT NULL, 
	started DATETIME NOT NULL, 
	agent TEXT, 
	caller TEXT, 
	dialled TEXT, 
	duration_ms INTEGER, 
	end_reason TEXT, 
	CONSTRAINT pk_calls PRIMARY KEY (id)
);
INSERT INTO "calls" VALUES('CA1','2030-01-01 00:00:00.000000','shop','+15550100','+15550199',5000,'caller_hung_up');
INSERT INTO "calls" VALUES('CA2','2030-01-02 00:00:00.000000','shop','+15550100','+15550199',NULL,NULL);
CREATE TABLE events (
	id INTEGER NOT NULL, 
	call_id TEXT NOT NULL, 
	seq INTEGER NOT NULL, 
	type TEXT NOT NULL, 
	body TEXT NOT NULL, 
	CONSTRAINT pk_events PRIMARY KEY (id), 
	CONSTRAINT fk_events_call_id FOREIGN KEY(call_id) REFERENCES calls (id) ON DELETE CASCADE
);
INSERT INTO "events" VALUES(1,'CA1',1,'call_started','{"type":"call_started","call_id":"CA1","turn_id":"","seq":1,"time":"2030-01-01T00:00:00Z","at_ms":1000,"agent":"shop","caller":"+15550100","dialled":"+15550199","voice":"timed","verbosity":"brief"}');
INSERT INTO "events" VALUES(2,'CA1',2,'turn_started','{"type":"turn_started","call_id":"CA1","turn_id":"t1","seq":2,"time":"2030-01-01T00:00:00Z","at_ms":2000,"source":"typed","text":"my secret"}');
INSERT INTO "events" VALUES(3,'CA1',3,'message_taken','{"type":"message_taken","call_id":"CA1","turn_id":"","seq":3,"time":"2030-01-01T00:00:00Z","at_ms":3000,"message":"Ring me","name":"","callback":""}');
INSERT INTO "events" VALUES(4,'CA1',4,'receipt','{"type":"receipt","call_id":"CA1","turn_id":"t1","seq":4,"time":"2030-01-01T00:00:00Z","at_ms":4000,"caller_text":"my secret","outcome":"completed","intent":null,"retrieved":[],"spoken":[],"heard":"","cancelled":"","skipped":"","history":"","wait_ms":800,"stages_ms":{"recognise":800},"longest_silence_ms":800,"speaker_status":"unknown","speaker":"","recall_profile":"public","failed_closed":"","qra":null}');
INSERT INTO "events" VALUES(5,'CA1',5,'call_ended','{"type":"call_ended","call_id":"CA1","turn_id":"","seq":5,"time":"2030-01-01T00:00:00Z","at_ms":5000,"reason":"caller_hung_up"}');
INSERT INTO "events" VALUES(6,'CA2',1,'call_started','{"type":"call_started","call_id":"CA2","turn_id":"","seq":1,"time":"2030-01-02T00:00:00Z","at_ms":1000,"agent":"shop","caller":"+15550100","dialled":"+15550199","voice":"timed","verbosity":"brief"}');
INSERT INTO "events" VALUES(7,'CA2',2,'turn_started','{"type":"turn_started","call_id":"CA2","turn_id":"t1","seq":2,"time":"2030-01-02T00:00:00Z","at_ms":2000,"source":"typed","text":"my secret"}');
INSERT INTO "events" VALUES(8,'CA2',3,'receipt','{"type":"receipt","call_id":"CA2","turn_id":"t1","seq":3,"time":"2030-01-02T00:00:00Z","at_ms":3000,"caller_text":"my secret","outcome":"completed","intent":null,"retrieved":[],"spoken":[],"heard":"","cancelled":"","skipped":"","history":"","wait_ms":800,"stages_ms":{"recognise":800},"longest_silence_ms":800,"speaker_status":"unknown","speaker":"","recall_profile":"public","failed_closed":"","qra":null}');
CREATE TABLE notes (
	id INTEGER NOT NULL, 
	agent TEXT NOT NULL, 
	speaker TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	question TEXT NOT NULL, 
	text TEXT NOT NULL, 
	source TEXT NOT NULL, 
	CONSTRAINT pk_notes PRIMARY KEY (id), 
	CONSTRAINT fk_notes_agent FOREIGN KEY(agent, speaker) REFERENCES speakers (agent, id) ON DELETE CASCADE
);
INSERT INTO "notes" VALUES(1,'shop','ann','fact','','Red.','');
CREATE TABLE receipts (
	id INTEGER NOT NULL, 
	call_id TEXT NOT NULL, 
	turn_id TEXT NOT NULL, 
	outcome TEXT NOT NULL, 
	caller_text TEXT NOT NULL, 
	heard TEXT NOT NULL, 
	wait_ms INTEGER, 
	longest_silence_ms INTEGER NOT NULL, 
	CONSTRAINT pk_receipts PRIMARY KEY (id), 
	CONSTRAINT fk_receipts_call_id FOREIGN KEY(call_id) REFERENCES calls (id) ON DELETE CASCADE
);
INSERT INTO "receipts" VALUES(1,'CA1','t1','completed','my secret','',800,800);
INSERT INTO "receipts" VALUES(2,'CA2','t1','completed','my secret','',800,800);
CREATE TABLE speakers (
	agent TEXT NOT NULL, 
	id TEXT NOT NULL, 
	name TEXT, 
	number TEXT, 
	pin_hash TEXT, 
	voiceprint TEXT, 
	consent TEXT, 
	CONSTRAINT pk_speakers PRIMARY KEY (agent, id)
);
INSERT INTO "speakers" VALUES('shop','ann','Ann','+15550100',NULL,NULL,NULL);
CREATE TABLE tries (
	id INTEGER NOT NULL, 
	target TEXT NOT NULL, 
	at DATETIME NOT NULL, 
	CONSTRAINT pk_tries PRIMARY KEY (id)
);
CREATE INDEX ix_calls_started ON calls (started);
CREATE INDEX ix_events_call_id ON events (call_id);
CREATE INDEX ix_receipts_call_id ON receipts (call_id);
CREATE INDEX ix_speakers_number ON speakers (number);
CREATE INDEX ix_notes_speaker ON notes (speaker);
CREATE INDEX ix_tries_target ON tries (target);
COMMIT;
