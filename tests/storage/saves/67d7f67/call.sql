-- A data folder as release 0.1 left it. Every later release must open it, so never edit this file.
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE game (id INTEGER PRIMARY KEY CHECK (id = 1), state TEXT NOT NULL);
INSERT INTO "game" VALUES(1,'{"code":"tiger-lemon","seats":[{"id":1,"name":"Ana","phone":1,"token":"token-of-ana","bot":false,"eyes_free":false},{"id":2,"name":"Ben","phone":2,"token":"token-of-ben","bot":false,"eyes_free":true},{"id":3,"name":"Cy","phone":3,"token":"token-of-cy","bot":false,"eyes_free":false},{"id":4,"name":"Dee","phone":4,"token":"token-of-dee","bot":false,"eyes_free":false}],"bench":[{"id":5,"name":"Eli","phone":5,"token":"token-of-eli","bot":false,"eyes_free":false}],"next_id":6,"round":7,"house_rules":[],"game":{"progress":{"level":2,"levels":8,"lives":3,"shurikens":1,"face_down":false,"house_rules":[]},"hands":{"1":[96],"2":[31,77],"3":[38,73],"4":[]},"stage":"focus","ready":[],"agreed":[],"played":[{"card":1,"how":"laid","seat":4,"at":0.43},{"card":23,"how":"mistake","seat":1,"at":1.02},{"card":2,"how":"skipped","seat":4,"at":1.02}],"past":[{"number":1,"face_down":false,"played":[{"card":2,"how":"laid","seat":2,"at":0.01},{"card":28,"how":"laid","seat":3,"at":0.02},{"card":38,"how":"laid","seat":1,"at":0.02},{"card":46,"how":"laid","seat":4,"at":0.03}]}],"real":null},"team":{"game":"be4749f6fe363cec","players":["Ana","Ben","Cy","Dee"],"bots":0,"seats":4,"mixed":false,"earned_blind":false},"gathering":false,"question":{"ask":"quit","about":[],"seats":[],"phone":null,"card":null,"players":null},"mistake":{"laid":{"card":23,"how":"mistake","seat":1,"at":1.02},"skipped":[{"card":2,"how":"skipped","seat":4,"at":1.02}],"lives":3},"undo":{"progress":{"level":2,"levels":8,"lives":4,"shurikens":1,"face_down":false,"house_rules":[]},"hands":{"1":[23,96],"2":[31,77],"3":[38,73],"4":[2]},"stage":"playing","ready":[1,2,3,4],"agreed":[],"played":[{"card":1,"how":"laid","seat":4,"at":0.43}],"past":[{"number":1,"face_down":false,"played":[{"card":2,"how":"laid","seat":2,"at":0.01},{"card":28,"how":"laid","seat":3,"at":0.02},{"card":38,"how":"laid","seat":1,"at":0.02},{"card":46,"how":"laid","seat":4,"at":0.03}]}],"real":null},"lesson":null}');
CREATE TABLE history (
    place INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE,
    team TEXT NOT NULL, counted INTEGER NOT NULL, won INTEGER NOT NULL, game TEXT NOT NULL
);
INSERT INTO "history" VALUES(1,'be4749f6fe363cec','[["ana", "ben", "cy", "dee"], 0, 4, false, []]',1,0,'{"id":"be4749f6fe363cec","began":1798172674.9412937,"players":["Ana","Ben","Cy","Dee"],"bots":0,"seats":4,"face_down":false,"house_rules":[],"team_changed":false,"cleared":1,"levels":8,"lives":3,"outcome":"unfinished","counted":1,"told":false}');
CREATE TABLE history_player (name TEXT, place INTEGER, PRIMARY KEY (name, place)) WITHOUT ROWID;
INSERT INTO "history_player" VALUES('ana',1);
INSERT INTO "history_player" VALUES('ben',1);
INSERT INTO "history_player" VALUES('cy',1);
INSERT INTO "history_player" VALUES('dee',1);
CREATE INDEX history_by_team ON history (team, counted, won);
COMMIT;
