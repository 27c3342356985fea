<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="fr" sourcelanguage="en">
  <!-- Machine-translated, and not yet checked by a native speaker. Corrections are welcome. -->
  <context>
    <name>BirdDetector</name>
    <message>
      <source>'birds' finds any bird and names none. 'west-african-seabirds' names terns, gulls, cormorants and pelicans. An ONNX file works too, and several models vote.</source>
      <translation>'birds' trouve tout oiseau et n'en nomme aucun. 'west-african-seabirds' nomme les sternes, goélands, cormorans et pélicans. Un fichier ONNX convient aussi, et plusieurs modèles votent.</translation>
    </message>
    <message>
      <source>'centres' is Bird Detector's own, and learns in minutes on a laptop. The others need a GPU and complete marking.</source>
      <translation>'centres' est le réseau propre à Bird Detector et apprend en quelques minutes sur un portable. Les autres demandent un GPU et un marquage complet.</translation>
    </message>
    <message>
      <source>'full' searches at full resolution. '2x2' resizes each quarter of the frame to the model.</source>
      <translation>'full' explore en pleine résolution. '2x2' met chaque quart de la trame à la taille du modèle.</translation>
    </message>
    <message>
      <source>'install' also updates and repairs, and does only what is needed.</source>
      <translation>'install' met aussi à jour et répare, et ne fait que le nécessaire.</translation>
    </message>
    <message>
      <source>'sky' finds birds in flight. An ONNX file works too, and several models vote.</source>
      <translation>'sky' trouve les oiseaux en vol. Un fichier ONNX convient aussi, et plusieurs modèles votent.</translation>
    </message>
    <message>
      <source>'temporal' compares each frame with its neighbours, and finds the most. 'tiles' looks at one frame, and 'frame' at one frame made smaller. 'motion' needs no model, but a fixed camera and a calm sky.</source>
      <translation>'temporal' compare chaque trame à ses voisines et en trouve le plus. 'tiles' regarde une seule trame, et 'frame' une trame réduite. 'motion' se passe de modèle, mais demande une caméra fixe et un ciel calme.</translation>
    </message>
    <message>
      <source>'{}' is a web layer. Give the extent to search, such as the current map view.</source>
      <translation>'{}' est une couche web. Indiquez l'emprise à explorer, par exemple la vue actuelle de la carte.</translation>
    </message>
    <message>
      <source>'{}' is empty. Choose a value for it.</source>
      <translation>'{}' est vide. Choisissez une valeur.</translation>
    </message>
    <message>
      <source>'{}' takes one value, and was given several.</source>
      <translation>'{}' n'accepte qu'une valeur et en a reçu plusieurs.</translation>
    </message>
    <message>
      <source>0 shows species as often as they occur, and 1 shows rare ones as often as common ones.</source>
      <translation>0 montre les espèces selon leur fréquence réelle, et 1 montre les rares autant que les communes.</translation>
    </message>
    <message>
      <source>0-1</source>
      <translation>0-1</translation>
    </message>
    <message>
      <source>0-255</source>
      <translation>0-255</translation>
    </message>
    <message>
      <source>1 is the published network, from ImageNet. A narrower one starts from nothing. Left empty, it suits the device.</source>
      <translation>1 est le réseau publié, issu d'ImageNet. Un réseau plus étroit part de zéro. Si vide, la valeur s'adapte au processeur.</translation>
    </message>
    <message>
      <source>2x2</source>
      <translation>2x2</translation>
    </message>
    <message>
      <source>95 % interval</source>
      <translation>Intervalle à 95 %</translation>
    </message>
    <message>
      <source>A GeoPackage holds the map of ground gained, kept and lost, and the tables. A CSV file holds the counts.</source>
      <translation>Un GeoPackage contient la carte du terrain gagné, conservé et perdu, et les tableaux. Un fichier CSV contient les effectifs.</translation>
    </message>
    <message>
      <source>A bird whose species is less sure than this stays unidentified.</source>
      <translation>Un oiseau dont l'espèce est moins sûre que cela reste non identifié.</translation>
    </message>
    <message>
      <source>A bundled model, or one that was trained from it. For video, 'birds' stands for 'sky'.</source>
      <translation>Un modèle fourni, ou un modèle entraîné à partir de lui. Pour la vidéo, 'birds' équivaut à 'sky'.</translation>
    </message>
    <message>
      <source>A commit, tag or branch on Hugging Face. Left empty, it is the newest.</source>
      <translation>Un commit, une étiquette ou une branche sur Hugging Face. Si vide, le plus récent.</translation>
    </message>
    <message>
      <source>A copy of the survey with the plots in it. Give the survey's own file to add them there.</source>
      <translation>Une copie du relevé avec les placettes. Indiquez le fichier du relevé lui-même pour les y ajouter.</translation>
    </message>
    <message>
      <source>A copy of the video with the birds marked.</source>
      <translation>Une copie de la vidéo avec les oiseaux marqués.</translation>
    </message>
    <message>
      <source>A detection is right if the boxes overlap (iou), if one's centre is in the other's box (centre), or if they are near (distance). 'auto' suits the labels.</source>
      <translation>Une détection est juste si les cadres se recouvrent (iou), si le centre de l'un est dans l'autre (centre) ou s'ils sont proches (distance). 'auto' s'adapte aux annotations.</translation>
    </message>
    <message>
      <source>A folder for copies of the photos, with the birds counted in each drawn on it.</source>
      <translation>Un dossier pour des copies des photos, avec sur chacune le dessin des oiseaux qui y sont comptés.</translation>
    </message>
    <message>
      <source>A layer cannot be read. Add it to the project again.</source>
      <translation>Une couche est illisible. Ajoutez-la de nouveau au projet.</translation>
    </message>
    <message>
      <source>A layer with a point or a box on each marked bird, or a reviewed survey. For plain images: COCO, Pascal VOC, YOLO, DeepForest CSV or .bbx files. For videos: tables of frame, xmin, ymin, xmax and ymax.</source>
      <translation>Une couche avec un point ou un cadre sur chaque oiseau marqué, ou un relevé vérifié. Pour les images simples : fichiers COCO, Pascal VOC, YOLO, CSV DeepForest ou .bbx. Pour les vidéos : tableaux avec frame, xmin, ymin, xmax et ymax.</translation>
    </message>
    <message>
      <source>A layer with a point or a box on each true bird, or a reviewed survey. For images and videos: COCO, Pascal VOC, YOLO, CSV or .bbx files.</source>
      <translation>Une couche avec un point ou un cadre sur chaque oiseau réel, ou un relevé vérifié. Pour les images et vidéos : fichiers COCO, Pascal VOC, YOLO, CSV ou .bbx.</translation>
    </message>
    <message>
      <source>A map layer of the direction and time of each bird. It needs the camera's position, direction and field of view.</source>
      <translation>Une couche avec la direction et l'heure de chaque oiseau. Elle demande la position, la direction et le champ de vision de la caméra.</translation>
    </message>
    <message>
      <source>A page that any browser opens.</source>
      <translation>Une page que tout navigateur ouvre.</translation>
    </message>
    <message>
      <source>A picture of the camera's view, painted black over what to ignore, such as rotors or trees.</source>
      <translation>Une image de la vue de la caméra, peinte en noir sur ce qu'il faut ignorer, comme des rotors ou des arbres.</translation>
    </message>
    <message>
      <source>A picture of the ground to see the birds on.</source>
      <translation>Une image du terrain sur laquelle voir les oiseaux.</translation>
    </message>
    <message>
      <source>A raster of birds a square metre. Left empty, it goes beside the outlines.</source>
      <translation>Un raster d'oiseaux par mètre carré. Si vide, il est placé à côté des contours.</translation>
    </message>
    <message>
      <source>A raster of the ground's heights. Left empty, they are found from the photos.</source>
      <translation>Un raster des altitudes du terrain. Si vide, elles sont déduites des photos.</translation>
    </message>
    <message>
      <source>A review is kept in a survey GeoPackage. Save a copy of this layer as one.</source>
      <translation>La vérification est conservée dans un GeoPackage de relevé. Enregistrez une copie de cette couche sous cette forme.</translation>
    </message>
    <message>
      <source>A reviewed survey of the same imagery. Its confirmed, named, added and rejected birds are carried over.</source>
      <translation>Un relevé vérifié de la même imagerie. Ses oiseaux confirmés, nommés, ajoutés et rejetés sont repris.</translation>
    </message>
    <message>
      <source>A row for each bird in each frame. The tracks and the birds an hour go beside it.</source>
      <translation>Une ligne par oiseau dans chaque trame. Les trajectoires et les oiseaux par heure sont placés à côté.</translation>
    </message>
    <message>
      <source>A row for each bird's flight through the view.</source>
      <translation>Une ligne par passage d'un oiseau dans la vue.</translation>
    </message>
    <message>
      <source>A row for each hour, with the time that was watched.</source>
      <translation>Une ligne par heure, avec la durée observée.</translation>
    </message>
    <message>
      <source>A species and its factor, such as Royal Tern=0.67. Without a factor, no pairs are reported.</source>
      <translation>Une espèce et son facteur, par exemple Royal Tern=0.67. Sans facteur, aucun couple n'est indiqué.</translation>
    </message>
    <message>
      <source>A survey GeoPackage, any layer of birds, or the table of birds in images or videos.</source>
      <translation>Un GeoPackage de relevé, toute couche d'oiseaux, ou le tableau des oiseaux d'images ou de vidéos.</translation>
    </message>
    <message>
      <source>A survey GeoPackage, or any layer with a point or a box for each bird.</source>
      <translation>Un GeoPackage de relevé, ou toute couche avec un point ou un cadre par oiseau.</translation>
    </message>
    <message>
      <source>A table with a row for each species, in each zone.</source>
      <translation>Un tableau avec une ligne par espèce, dans chaque zone.</translation>
    </message>
    <message>
      <source>A table with each photo's name, latitude and longitude, and if known its height, yaw, pitch and roll.</source>
      <translation>Un tableau avec le nom, la latitude et la longitude de chaque photo et, s'ils sont connus, sa hauteur, son lacet, son tangage et son roulis.</translation>
    </message>
    <message>
      <source>A table with our names in the column 'field', and the agency's in the column 'name'.</source>
      <translation>Un tableau avec nos noms dans la colonne 'field' et ceux de l'organisme dans la colonne 'name'.</translation>
    </message>
    <message>
      <source>A table with the column 'species', and any of 'code', 'scientific_name', 'factor' and 'sensitive'. A species that it lists and that was not seen is reported as zero.</source>
      <translation>Un tableau avec la colonne 'species' et, au choix, 'code', 'scientific_name', 'factor' et 'sensitive'. Une espèce listée mais non vue est indiquée à zéro.</translation>
    </message>
    <message>
      <source>A tile with this many boxes is searched again in parts. Left empty, it is found from the model.</source>
      <translation>Une tuile avec autant de cadres est explorée de nouveau par parties. Si vide, la valeur est déduite du modèle.</translation>
    </message>
    <message>
      <source>A web layer needs one: that part of it is saved beside the result.</source>
      <translation>Une couche web en exige une : cette partie est enregistrée à côté du résultat.</translation>
    </message>
    <message>
      <source>Accuracy</source>
      <translation>Exactitude</translation>
    </message>
    <message>
      <source>Accuracy and limits…</source>
      <translation>Exactitude et limites…</translation>
    </message>
    <message>
      <source>Action</source>
      <translation>Action</translation>
    </message>
    <message>
      <source>Add a bird</source>
      <translation>Ajouter un oiseau</translation>
    </message>
    <message>
      <source>Add a model: several models vote on each bird</source>
      <translation>Ajouter un modèle : plusieurs modèles votent pour chaque oiseau</translation>
    </message>
    <message>
      <source>Add birds: click on the map where one was missed. A drag is a lasso here too.</source>
      <translation>Ajouter des oiseaux : cliquez sur la carte là où il en manque un. Glisser trace aussi un lasso.</translation>
    </message>
    <message>
      <source>Add rows for all birds together, and for the whole survey.</source>
      <translation>Ajoute des lignes pour l'ensemble des oiseaux et pour tout le relevé.</translation>
    </message>
    <message>
      <source>Add totals</source>
      <translation>Ajouter les totaux</translation>
    </message>
    <message>
      <source>Adds Dask, to share a run among computers.</source>
      <translation>Ajoute Dask, pour répartir un calcul entre ordinateurs.</translation>
    </message>
    <message>
      <source>Adds PyTorch: about 3 GB on Linux, and 300 MB elsewhere.</source>
      <translation>Ajoute PyTorch : environ 3 Go sous Linux, 300 Mo ailleurs.</translation>
    </message>
    <message>
      <source>Advanced</source>
      <translation>Avancé</translation>
    </message>
    <message>
      <source>After</source>
      <translation>Après</translation>
    </message>
    <message>
      <source>Agency files</source>
      <translation>Fichiers pour l'organisme</translation>
    </message>
    <message>
      <source>Agency's field names</source>
      <translation>Noms de champs de l'organisme</translation>
    </message>
    <message>
      <source>All birds</source>
      <translation>Tous les oiseaux</translation>
    </message>
    <message>
      <source>All correct now (Space)</source>
      <translation>Tout est correct (Espace)</translation>
    </message>
    <message>
      <source>All files</source>
      <translation>Tous les fichiers</translation>
    </message>
    <message>
      <source>All species lists</source>
      <translation>Toutes les listes d'espèces</translation>
    </message>
    <message>
      <source>Also write the labelled tiles here, for other programs.</source>
      <translation>Écrit aussi ici les tuiles annotées, pour d'autres logiciels.</translation>
    </message>
    <message>
      <source>An ONNX file, torchvision or DeepForest weights, or a name on Hugging Face such as weecology/deepforest-bird.</source>
      <translation>Un fichier ONNX, des poids torchvision ou DeepForest, ou un nom sur Hugging Face tel que weecology/deepforest-bird.</translation>
    </message>
    <message>
      <source>Annotated photos</source>
      <translation>Photos annotées</translation>
    </message>
    <message>
      <source>Annotated video</source>
      <translation>Vidéo annotée</translation>
    </message>
    <message>
      <source>Another model file…</source>
      <translation>Autre fichier de modèle…</translation>
    </message>
    <message>
      <source>Any bird</source>
      <translation>Tout oiseau</translation>
    </message>
    <message>
      <source>Any species</source>
      <translation>Toute espèce</translation>
    </message>
    <message>
      <source>Apply</source>
      <translation>Appliquer</translation>
    </message>
    <message>
      <source>Area of interest</source>
      <translation>Zone d'intérêt</translation>
    </message>
    <message>
      <source>Average precision</source>
      <translation>Précision moyenne</translation>
    </message>
    <message>
      <source>BGR</source>
      <translation>BGR</translation>
    </message>
    <message>
      <source>Band numbers, such as 3,2,1. Left empty, the file's own description is followed.</source>
      <translation>Numéros de bande, par exemple 3,2,1. Si vide, la description du fichier est suivie.</translation>
    </message>
    <message>
      <source>Batch size</source>
      <translation>Taille du lot</translation>
    </message>
    <message>
      <source>Bearings</source>
      <translation>Azimuts</translation>
    </message>
    <message>
      <source>Before</source>
      <translation>Avant</translation>
    </message>
    <message>
      <source>Best threshold</source>
      <translation>Meilleur seuil</translation>
    </message>
    <message>
      <source>Bird Detector finds birds with an engine that runs beside QGIS. It is downloaded once: about 300 MB of open-source packages from PyPI, and Python itself if needed.

It goes into a private folder of your QGIS profile. It needs no administrator rights, and changes nothing in QGIS. Your imagery never leaves your computer.</source>
      <translation>Bird Detector trouve les oiseaux grâce à un moteur qui tourne à côté de QGIS. Il est téléchargé une seule fois : environ 300 Mo de paquets libres depuis PyPI, et Python lui-même si nécessaire.

Il s'installe dans un dossier privé de votre profil QGIS. Il ne demande aucun droit d'administrateur et ne change rien à QGIS. Vos images ne quittent jamais votre ordinateur.</translation>
    </message>
    <message>
      <source>Bird Detector's engine is damaged and needs a repair.</source>
      <translation>Le moteur de Bird Detector est endommagé et doit être réparé.</translation>
    </message>
    <message>
      <source>Bird Detector's engine is not installed yet.</source>
      <translation>Le moteur de Bird Detector n'est pas encore installé.</translation>
    </message>
    <message>
      <source>Bird Detector's engine needs an update for this version of the plugin.</source>
      <translation>Le moteur de Bird Detector doit être mis à jour pour cette version de l'extension.</translation>
    </message>
    <message>
      <source>Bird length</source>
      <translation>Longueur de l'oiseau</translation>
    </message>
    <message>
      <source>Bird length (pixels)</source>
      <translation>Longueur de l'oiseau (pixels)</translation>
    </message>
    <message>
      <source>Birds</source>
      <translation>Oiseaux</translation>
    </message>
    <message>
      <source>Birds an hour</source>
      <translation>Oiseaux par heure</translation>
    </message>
    <message>
      <source>Birds in colonies</source>
      <translation>Oiseaux en colonies</translation>
    </message>
    <message>
      <source>Birds in flight</source>
      <translation>Oiseaux en vol</translation>
    </message>
    <message>
      <source>Birds in the plots</source>
      <translation>Oiseaux dans les placettes</translation>
    </message>
    <message>
      <source>Birds in the sample</source>
      <translation>Oiseaux de l'exemple</translation>
    </message>
    <message>
      <source>Birds in the view</source>
      <translation>Oiseaux de la vue</translation>
    </message>
    <message>
      <source>Birds of one species this near each other are in one colony. Left empty, it follows their spacing.</source>
      <translation>Des oiseaux d'une espèce aussi proches sont dans une même colonie. Si vide, la valeur suit leur espacement.</translation>
    </message>
    <message>
      <source>Birds to check (%)</source>
      <translation>Oiseaux à contrôler (%)</translation>
    </message>
    <message>
      <source>Camera</source>
      <translation>Appareil photo</translation>
    </message>
    <message>
      <source>Camera direction</source>
      <translation>Direction de la caméra</translation>
    </message>
    <message>
      <source>Camera latitude</source>
      <translation>Latitude de la caméra</translation>
    </message>
    <message>
      <source>Camera longitude</source>
      <translation>Longitude de la caméra</translation>
    </message>
    <message>
      <source>Camera pitch, in degrees</source>
      <translation>Tangage de l'appareil photo, en degrés</translation>
    </message>
    <message>
      <source>Camera tilt</source>
      <translation>Inclinaison de la caméra</translation>
    </message>
    <message>
      <source>Cancel</source>
      <translation>Annuler</translation>
    </message>
    <message>
      <source>Cancelled. Nothing was changed.</source>
      <translation>Annulé. Rien n'a été modifié.</translation>
    </message>
    <message>
      <source>Change</source>
      <translation>Évolution</translation>
    </message>
    <message>
      <source>Change in birds</source>
      <translation>Évolution du nombre d'oiseaux</translation>
    </message>
    <message>
      <source>Change the lowest score</source>
      <translation>Modifier le score minimal</translation>
    </message>
    <message>
      <source>Channel order</source>
      <translation>Ordre des canaux</translation>
    </message>
    <message>
      <source>Check a sample of small plots by eye, to correct the count and give it an interval.</source>
      <translation>Contrôlez à l'œil un échantillon de petites placettes, pour corriger l'effectif et lui donner un intervalle.</translation>
    </message>
    <message>
      <source>Check the engine</source>
      <translation>Tester le moteur</translation>
    </message>
    <message>
      <source>Checked</source>
      <translation>Contrôlée</translation>
    </message>
    <message>
      <source>Choose Plugins &gt; Bird Detector &gt; Set up the engine, or run the algorithm birddetector:setup.</source>
      <translation>Choisissez Extensions &gt; Bird Detector &gt; Configurer le moteur, ou lancez l'algorithme birddetector:setup.</translation>
    </message>
    <message>
      <source>Choose a layer of birds</source>
      <translation>Choisissez une couche d'oiseaux</translation>
    </message>
    <message>
      <source>Choose a model</source>
      <translation>Choisir un modèle</translation>
    </message>
    <message>
      <source>Class names</source>
      <translation>Noms des classes</translation>
    </message>
    <message>
      <source>Classifier</source>
      <translation>Classifieur</translation>
    </message>
    <message>
      <source>Clear the filter</source>
      <translation>Effacer le filtre</translation>
    </message>
    <message>
      <source>Colonies</source>
      <translation>Colonies</translation>
    </message>
    <message>
      <source>Colour the layer by species</source>
      <translation>Colorer la couche par espèce</translation>
    </message>
    <message>
      <source>Compare detected birds with labelled ones.

It tells how many birds were found, missed and falsely reported, by species and size, and which threshold is best. Only areas in which every bird is labelled are scored. Use labels that the model was not trained on.</source>
      <translation>Compare les oiseaux détectés aux oiseaux annotés.

Indique combien d'oiseaux ont été trouvés, manqués et signalés à tort, par espèce et par taille, et quel seuil est le meilleur. Seules les zones où chaque oiseau est annoté sont évaluées. Utilisez des annotations qui n'ont pas servi à entraîner le modèle.</translation>
    </message>
    <message>
      <source>Compare surveys</source>
      <translation>Comparer des relevés</translation>
    </message>
    <message>
      <source>Compare surveys by species and zone, only where all of them saw the ground.

The change has an interval where both surveys have checked plots. With three or more dates, the first is compared with the last, and a trend covers them all.</source>
      <translation>Compare des relevés par espèce et par zone, seulement là où tous ont vu le terrain.

L'évolution a un intervalle si les deux relevés ont des placettes contrôlées. À partir de trois dates, la première est comparée à la dernière, et une tendance les couvre toutes.</translation>
    </message>
    <message>
      <source>Complete areas</source>
      <translation>Zones complètes</translation>
    </message>
    <message>
      <source>Confirm (Enter)</source>
      <translation>Confirmer (Entrée)</translation>
    </message>
    <message>
      <source>Confirm birds</source>
      <translation>Confirmer des oiseaux</translation>
    </message>
    <message>
      <source>Confirms every bird in the plot, saves your edits, and goes to the next plot.</source>
      <translation>Confirme tous les oiseaux de la placette, enregistre vos modifications et passe à la suivante.</translation>
    </message>
    <message>
      <source>Corrected</source>
      <translation>Corrigé</translation>
    </message>
    <message>
      <source>Corrected by {} checked plots. 'More plots' would narrow an interval to ± {} %.</source>
      <translation>Corrigé par {} placettes contrôlées. 'Placettes supplémentaires' ramènerait un intervalle à ± {} %.</translation>
    </message>
    <message>
      <source>Corrected total</source>
      <translation>Total corrigé</translation>
    </message>
    <message>
      <source>Count</source>
      <translation>Compter</translation>
    </message>
    <message>
      <source>Count a whole flight from its raw photos, each bird once.

No orthomosaic is needed. The photos are placed by their GPS tags and lined up by what they show, and each piece of ground is searched in one photo. Photos that cannot be placed are listed with the reason.</source>
      <translation>Compte un vol entier à partir de ses photos brutes, chaque oiseau une seule fois.

Aucune orthomosaïque n'est nécessaire. Les photos sont placées d'après leurs balises GPS et alignées d'après ce qu'elles montrent, et chaque portion de terrain est explorée dans une seule photo. Les photos impossibles à placer sont listées avec la raison.</translation>
    </message>
    <message>
      <source>Count birds</source>
      <translation>Compter les oiseaux</translation>
    </message>
    <message>
      <source>Count birds by species and zone, with densities.

Rejected birds are left out. If sample plots have been checked, each count also gets a corrected total and a 95 % interval. Otherwise it is marked 'uncorrected'.</source>
      <translation>Compte les oiseaux par espèce et par zone, avec les densités.

Les oiseaux rejetés sont exclus. Si des placettes ont été contrôlées, chaque effectif reçoit aussi un total corrigé et un intervalle à 95 %. Sinon il est marqué 'uncorrected'.</translation>
    </message>
    <message>
      <source>Count detections from this score up. Left empty, all the detected birds count.</source>
      <translation>Compte les détections à partir de ce score. Si vide, tous les oiseaux détectés comptent.</translation>
    </message>
    <message>
      <source>Count detections from this score up. Left empty, it is the model's own threshold.</source>
      <translation>Compte les détections à partir de ce score. Si vide, c'est le seuil du modèle.</translation>
    </message>
    <message>
      <source>Count the birds from this score up. Birds that you have reviewed stay as they are.</source>
      <translation>Compte les oiseaux à partir de ce score. Ceux que vous avez vérifiés ne changent pas.</translation>
    </message>
    <message>
      <source>Counts</source>
      <translation>Effectifs</translation>
    </message>
    <message>
      <source>Counts by species, as JSON</source>
      <translation>Effectifs par espèce, en JSON</translation>
    </message>
    <message>
      <source>Credits</source>
      <translation>Crédits</translation>
    </message>
    <message>
      <source>Cross-validated accuracy</source>
      <translation>Exactitude en validation croisée</translation>
    </message>
    <message>
      <source>Cross-validated accuracy on your labels: {:.0%}.</source>
      <translation>Exactitude en validation croisée sur vos annotations : {:.0%}.</translation>
    </message>
    <message>
      <source>Dask scheduler</source>
      <translation>Ordonnanceur Dask</translation>
    </message>
    <message>
      <source>Date</source>
      <translation>Date</translation>
    </message>
    <message>
      <source>DeepForest's Everglades wading birds</source>
      <translation>Échassiers des Everglades, de DeepForest</translation>
    </message>
    <message>
      <source>DeepForest's general bird detector</source>
      <translation>Détecteur général d'oiseaux de DeepForest</translation>
    </message>
    <message>
      <source>Density</source>
      <translation>Densité</translation>
    </message>
    <message>
      <source>Density cell, in metres</source>
      <translation>Maille de densité, en mètres</translation>
    </message>
    <message>
      <source>Detect</source>
      <translation>Détecter</translation>
    </message>
    <message>
      <source>Detect again on ever coarser copies of the imagery, to show how high the drone can fly.</source>
      <translation>Détecte de nouveau sur des copies de plus en plus grossières de l'imagerie, pour montrer à quelle hauteur le drone peut voler.</translation>
    </message>
    <message>
      <source>Detect birds</source>
      <translation>Détecter les oiseaux</translation>
    </message>
    <message>
      <source>Detect birds in drone photos</source>
      <translation>Détecter les oiseaux dans des photos de drone</translation>
    </message>
    <message>
      <source>Detect birds in the current view</source>
      <translation>Détecter les oiseaux dans la vue actuelle</translation>
    </message>
    <message>
      <source>Detect birds in video</source>
      <translation>Détecter les oiseaux dans une vidéo</translation>
    </message>
    <message>
      <source>Detected birds</source>
      <translation>Oiseaux détectés</translation>
    </message>
    <message>
      <source>Detections</source>
      <translation>Détections</translation>
    </message>
    <message>
      <source>Device</source>
      <translation>Processeur</translation>
    </message>
    <message>
      <source>Device that ran the model</source>
      <translation>Processeur qui a exécuté le modèle</translation>
    </message>
    <message>
      <source>Downloading and installing the engine</source>
      <translation>Téléchargement et installation du moteur</translation>
    </message>
    <message>
      <source>Draft labels</source>
      <translation>Ébauche d'annotations</translation>
    </message>
    <message>
      <source>Draw new plots</source>
      <translation>Tirer de nouvelles placettes</translation>
    </message>
    <message>
      <source>Draw plots</source>
      <translation>Tirer des placettes</translation>
    </message>
    <message>
      <source>Draw plots to check by eye, so that counts can be corrected.

Plots fall mostly where birds were detected, but all surveyed ground has a chance. Name the species first. Then check the plots in the review panel, and count the birds.</source>
      <translation>Tire des placettes à contrôler à l'œil, afin de corriger les effectifs.

Les placettes tombent surtout là où des oiseaux ont été détectés, mais tout le terrain couvert a sa chance. Nommez d'abord les espèces. Contrôlez ensuite les placettes dans le panneau de vérification, puis comptez les oiseaux.</translation>
    </message>
    <message>
      <source>Draw sample plots</source>
      <translation>Tirer des placettes d'échantillonnage</translation>
    </message>
    <message>
      <source>Drawing a simulated colony</source>
      <translation>Dessin d'une colonie simulée</translation>
    </message>
    <message>
      <source>Duplicate overlap</source>
      <translation>Recouvrement des doublons</translation>
    </message>
    <message>
      <source>Duration</source>
      <translation>Durée</translation>
    </message>
    <message>
      <source>Each bird, with how it fared in the field 'result'.</source>
      <translation>Chaque oiseau, avec son résultat dans le champ 'result'.</translation>
    </message>
    <message>
      <source>Each page shows birds that look alike. Name some on each, and run it again.</source>
      <translation>Chaque page montre des oiseaux qui se ressemblent. Nommez-en quelques-uns sur chacune, puis relancez.</translation>
    </message>
    <message>
      <source>Each photo's count, and how it was placed or why it was left out. A GeoPackage holds this too.</source>
      <translation>L'effectif de chaque photo, et comment elle a été placée ou pourquoi elle a été écartée. Un GeoPackage le contient aussi.</translation>
    </message>
    <message>
      <source>Earlier review</source>
      <translation>Vérification antérieure</translation>
    </message>
    <message>
      <source>End after this many steps, for a run that can be repeated exactly.</source>
      <translation>S'arrête après ce nombre d'étapes, pour un calcul exactement reproductible.</translation>
    </message>
    <message>
      <source>Existing Python</source>
      <translation>Python existant</translation>
    </message>
    <message>
      <source>Export for an agency</source>
      <translation>Exporter pour un organisme</translation>
    </message>
    <message>
      <source>Extent of a web layer</source>
      <translation>Emprise d'une couche web</translation>
    </message>
    <message>
      <source>F1</source>
      <translation>F1</translation>
    </message>
    <message>
      <source>False alarm</source>
      <translation>Fausse alerte</translation>
    </message>
    <message>
      <source>Fetching the installer</source>
      <translation>Récupération de l'installateur</translation>
    </message>
    <message>
      <source>Fewer are quicker, and 5 is enough. Left empty, all are searched.</source>
      <translation>Moins il y en a, plus c'est rapide, et 5 suffisent. Si vide, toutes sont explorées.</translation>
    </message>
    <message>
      <source>Fewer birds than this make no colony.</source>
      <translation>En dessous de ce nombre d'oiseaux, il n'y a pas de colonie.</translation>
    </message>
    <message>
      <source>Fewest labels for a species</source>
      <translation>Minimum d'annotations par espèce</translation>
    </message>
    <message>
      <source>Field of view</source>
      <translation>Champ de vision</translation>
    </message>
    <message>
      <source>Find and count the birds of an orthomosaic.

The result has one feature a bird, with its species and a score from 0 to 1. Birds should be at least 6 pixels long. The default model finds any bird and calls it 'Unidentified bird'; a regional model names species.</source>
      <translation>Trouve et compte les oiseaux d'une orthomosaïque.

Le résultat a une entité par oiseau, avec son espèce et un score de 0 à 1. Les oiseaux doivent mesurer au moins 6 pixels. Le modèle par défaut trouve tout oiseau et l'appelle 'Oiseau non identifié' ; un modèle régional nomme les espèces.</translation>
    </message>
    <message>
      <source>Find and track birds in flight, in videos or a live stream.

Results are written as they come. Stopping the watch of a stream keeps what was found. A bird that leaves the view and returns is counted again.</source>
      <translation>Trouve et suit les oiseaux en vol, dans des vidéos ou un flux en direct.

Les résultats sont écrits au fur et à mesure. Arrêter l'observation d'un flux conserve ce qui a été trouvé. Un oiseau qui quitte la vue et revient est compté de nouveau.</translation>
    </message>
    <message>
      <source>Finds and names the wading birds of Florida's Everglades. It is downloaded on first use, which needs the training tools. It is slow without a GPU.</source>
      <translation>Trouve et nomme les échassiers des Everglades, en Floride. Il est téléchargé à la première utilisation, ce qui demande les outils d'entraînement. Il est lent sans GPU.</translation>
    </message>
    <message>
      <source>Finds birds in drone and aircraft imagery, and names none. It is downloaded on first use, which needs the training tools. It is slow without a GPU.</source>
      <translation>Trouve les oiseaux dans les images de drone et d'avion, et n'en nomme aucun. Il est téléchargé à la première utilisation, ce qui demande les outils d'entraînement. Il est lent sans GPU.</translation>
    </message>
    <message>
      <source>Finds birds in flight in video, from 2 to about 50 px across. It is for the video tool, not for maps.</source>
      <translation>Trouve les oiseaux en vol dans une vidéo, de 2 à environ 50 px de large. Il est destiné à l'outil vidéo, pas aux cartes.</translation>
    </message>
    <message>
      <source>Finds birds seen from above, on ground, on water and in trees. It does not name them.</source>
      <translation>Trouve les oiseaux vus du dessus, au sol, sur l’eau et dans les arbres. Il ne les identifie pas.</translation>
    </message>
    <message>
      <source>First select a layer of birds, with a 'species' field.</source>
      <translation>Sélectionnez d'abord une couche d'oiseaux avec un champ 'species'.</translation>
    </message>
    <message>
      <source>Flight log</source>
      <translation>Journal de vol</translation>
    </message>
    <message>
      <source>Focal length, in mm</source>
      <translation>Focale, en mm</translation>
    </message>
    <message>
      <source>Folder for the tiles</source>
      <translation>Dossier des tuiles</translation>
    </message>
    <message>
      <source>Folder of photos</source>
      <translation>Dossier de photos</translation>
    </message>
    <message>
      <source>Folder of wheels</source>
      <translation>Dossier de paquets (wheels)</translation>
    </message>
    <message>
      <source>Folds</source>
      <translation>Plis</translation>
    </message>
    <message>
      <source>Frame rate</source>
      <translation>Fréquence des trames</translation>
    </message>
    <message>
      <source>Frames to search a second</source>
      <translation>Trames à explorer par seconde</translation>
    </message>
    <message>
      <source>From an orthomosaic to its birds, their colonies, the report and the zip for an agency, in one run.</source>
      <translation>D'une orthomosaïque à ses oiseaux, leurs colonies, le rapport et le zip pour un organisme, en un seul calcul.</translation>
    </message>
    <message>
      <source>From score {:.2f}: {:,} birds ({:+,})</source>
      <translation>À partir du score {:.2f} : {:,} oiseaux ({:+,})</translation>
    </message>
    <message>
      <source>Gained</source>
      <translation>Gagné</translation>
    </message>
    <message>
      <source>Geometry</source>
      <translation>Géométrie</translation>
    </message>
    <message>
      <source>Greatest distance</source>
      <translation>Distance maximale</translation>
    </message>
    <message>
      <source>Grid for sensitive species, in metres</source>
      <translation>Maille des espèces sensibles, en mètres</translation>
    </message>
    <message>
      <source>Ground searched</source>
      <translation>Terrain exploré</translation>
    </message>
    <message>
      <source>Group {} of {}: {:,} birds</source>
      <translation>Groupe {} sur {} : {:,} oiseaux</translation>
    </message>
    <message>
      <source>Groups of look-alikes</source>
      <translation>Groupes d'oiseaux semblables</translation>
    </message>
    <message>
      <source>Help</source>
      <translation>Aide</translation>
    </message>
    <message>
      <source>Hit</source>
      <translation>Trouvé</translation>
    </message>
    <message>
      <source>Hits, misses and false alarms</source>
      <translation>Trouvés, manqués et fausses alertes</translation>
    </message>
    <message>
      <source>How an ONNX model gives its boxes. Choose one if 'auto' cannot tell.</source>
      <translation>La façon dont un modèle ONNX donne ses cadres. Choisissez si 'auto' ne peut pas trancher.</translation>
    </message>
    <message>
      <source>How each bird is drawn.</source>
      <translation>La façon dont chaque oiseau est dessiné.</translation>
    </message>
    <message>
      <source>How far from its label a detection may be, such as 20cm on a map or 10px in images.</source>
      <translation>La distance permise entre une détection et son annotation, par exemple 20cm sur une carte ou 10px dans des images.</translation>
    </message>
    <message>
      <source>How far the take-off point lies above the birds' ground, as on a cliff. Negative if it lies below.</source>
      <translation>La hauteur du point de décollage au-dessus du terrain des oiseaux, comme sur une falaise. Négative s'il est en dessous.</translation>
    </message>
    <message>
      <source>How their labels are written.</source>
      <translation>La façon dont leurs annotations sont écrites.</translation>
    </message>
    <message>
      <source>Ignore the ground</source>
      <translation>Ignorer le sol</translation>
    </message>
    <message>
      <source>Imagery</source>
      <translation>Imagerie</translation>
    </message>
    <message>
      <source>Images and frames without labels</source>
      <translation>Images et trames sans annotations</translation>
    </message>
    <message>
      <source>Import a model</source>
      <translation>Importer un modèle</translation>
    </message>
    <message>
      <source>In brackets: the birds that you have named so. A right click frees the key.</source>
      <translation>Entre parenthèses : les oiseaux que vous avez nommés ainsi. Un clic droit libère la touche.</translation>
    </message>
    <message>
      <source>In degrees above the horizon.</source>
      <translation>En degrés au-dessus de l'horizon.</translation>
    </message>
    <message>
      <source>In degrees clockwise from true north.</source>
      <translation>En degrés, dans le sens horaire depuis le nord géographique.</translation>
    </message>
    <message>
      <source>In degrees, from the left edge to the right.</source>
      <translation>En degrés, du bord gauche au bord droit.</translation>
    </message>
    <message>
      <source>In degrees, negative in the south.</source>
      <translation>En degrés, négative au sud.</translation>
    </message>
    <message>
      <source>In degrees, negative in the west.</source>
      <translation>En degrés, négative à l'ouest.</translation>
    </message>
    <message>
      <source>In the map view</source>
      <translation>Dans la vue de la carte</translation>
    </message>
    <message>
      <source>Install</source>
      <translation>Installer</translation>
    </message>
    <message>
      <source>Install nothing, and run the engine with this interpreter, which has its packages.</source>
      <translation>N'installe rien et exécute le moteur avec cet interpréteur, qui a déjà ses paquets.</translation>
    </message>
    <message>
      <source>Install with no internet, from packages that were downloaded on another computer.</source>
      <translation>Installe sans internet, à partir de paquets téléchargés sur un autre ordinateur.</translation>
    </message>
    <message>
      <source>Install, update, repair, test or remove the engine.</source>
      <translation>Installe, met à jour, répare, teste ou supprime le moteur.</translation>
    </message>
    <message>
      <source>It decides the splits and the crops.</source>
      <translation>Elle détermine les partitions et les découpes.</translation>
    </message>
    <message>
      <source>It passed its test on this device: {}, at {:.0f} megapixels a second.</source>
      <translation>Il a réussi son test sur ce processeur : {}, à {:.0f} mégapixels par seconde.</translation>
    </message>
    <message>
      <source>It was edited during the run.</source>
      <translation>Il a été modifié pendant l'exécution.</translation>
    </message>
    <message>
      <source>Its focal length, sensor width and photo width, such as 8.8mm 13.2mm 5472px. Left empty, the flight plan shows three common drones.</source>
      <translation>Sa focale, la largeur du capteur et celle de la photo, par exemple 8.8mm 13.2mm 5472px. Si vide, le plan de vol montre trois drones courants.</translation>
    </message>
    <message>
      <source>Its subfolders are searched too.</source>
      <translation>Ses sous-dossiers sont aussi explorés.</translation>
    </message>
    <message>
      <source>Judge each bird by its looks alone, and not by its ground or neighbours. Try it where species mix.</source>
      <translation>Juge chaque oiseau sur son seul aspect, et non sur le sol ou ses voisins. À essayer là où les espèces se mêlent.</translation>
    </message>
    <message>
      <source>Keep the survey's plots, and add this many.</source>
      <translation>Conserve les placettes du relevé et en ajoute autant.</translation>
    </message>
    <message>
      <source>Kept</source>
      <translation>Conservé</translation>
    </message>
    <message>
      <source>Labels</source>
      <translation>Annotations</translation>
    </message>
    <message>
      <source>Largest area</source>
      <translation>Surface maximale</translation>
    </message>
    <message>
      <source>Largest gap, in metres</source>
      <translation>Écart maximal, en mètres</translation>
    </message>
    <message>
      <source>Largest plot (m)</source>
      <translation>Plus grande placette (m)</translation>
    </message>
    <message>
      <source>Lasso: drag around birds on the map to select them.</source>
      <translation>Lasso : entourez des oiseaux sur la carte pour les sélectionner.</translation>
    </message>
    <message>
      <source>Layers or files to use together with the one chosen above.</source>
      <translation>Couches ou fichiers à utiliser avec celui choisi plus haut.</translation>
    </message>
    <message>
      <source>Layout</source>
      <translation>Format de sortie</translation>
    </message>
    <message>
      <source>Learn</source>
      <translation>Apprendre</translation>
    </message>
    <message>
      <source>Learning rate</source>
      <translation>Taux d'apprentissage</translation>
    </message>
    <message>
      <source>Least overlap</source>
      <translation>Recouvrement minimal</translation>
    </message>
    <message>
      <source>Left empty, it is 5. More birds and more species gain from more.</source>
      <translation>Si vide, 5. Avec plus d'oiseaux et d'espèces, il vaut mieux davantage.</translation>
    </message>
    <message>
      <source>Left empty, it is the finest that the layer has, or else 2 cm.</source>
      <translation>Si vide, la plus fine de la couche, ou à défaut 2 cm.</translation>
    </message>
    <message>
      <source>Left empty, it suits the network.</source>
      <translation>Si vide, la valeur s'adapte au réseau.</translation>
    </message>
    <message>
      <source>Less</source>
      <translation>Moins</translation>
    </message>
    <message>
      <source>Licence</source>
      <translation>Licence</translation>
    </message>
    <message>
      <source>Limits</source>
      <translation>Limites</translation>
    </message>
    <message>
      <source>Locate</source>
      <translation>Localiser</translation>
    </message>
    <message>
      <source>Log</source>
      <translation>Journal</translation>
    </message>
    <message>
      <source>Look-alike groups</source>
      <translation>Groupes d'oiseaux semblables</translation>
    </message>
    <message>
      <source>Lost</source>
      <translation>Perdu</translation>
    </message>
    <message>
      <source>Lower end of the 95 % interval</source>
      <translation>Borne inférieure de l'intervalle à 95 %</translation>
    </message>
    <message>
      <source>Lowest confidence</source>
      <translation>Confiance minimale</translation>
    </message>
    <message>
      <source>Lowest score</source>
      <translation>Score minimal</translation>
    </message>
    <message>
      <source>Make a detector from elsewhere ready for use.

It gives an ONNX file a card with its layout, classes and pixel size, or changes the card that it has. It also converts torchvision and DeepForest weights, which needs the training tools. No code in a file is ever run.</source>
      <translation>Prépare un détecteur venu d'ailleurs.

Donne à un fichier ONNX une fiche avec son format de sortie, ses classes et sa taille de pixel, ou modifie celle qu'il a. Convertit aussi les poids torchvision et DeepForest, ce qui demande les outils d'entraînement. Aucun code contenu dans un fichier n'est exécuté.</translation>
    </message>
    <message>
      <source>Map and report</source>
      <translation>Cartes et rapports</translation>
    </message>
    <message>
      <source>Map colonies</source>
      <translation>Cartographier les colonies</translation>
    </message>
    <message>
      <source>Marking</source>
      <translation>Marquage</translation>
    </message>
    <message>
      <source>Mask</source>
      <translation>Masque</translation>
    </message>
    <message>
      <source>Matching</source>
      <translation>Appariement</translation>
    </message>
    <message>
      <source>Measure accuracy</source>
      <translation>Mesurer l'exactitude</translation>
    </message>
    <message>
      <source>Megapixels a second</source>
      <translation>Mégapixels par seconde</translation>
    </message>
    <message>
      <source>Method</source>
      <translation>Méthode</translation>
    </message>
    <message>
      <source>Minutes of training</source>
      <translation>Minutes d'entraînement</translation>
    </message>
    <message>
      <source>Miss</source>
      <translation>Manqué</translation>
    </message>
    <message>
      <source>Model</source>
      <translation>Modèle</translation>
    </message>
    <message>
      <source>Model for the flight plan</source>
      <translation>Modèle pour le plan de vol</translation>
    </message>
    <message>
      <source>Model or weights</source>
      <translation>Modèle ou poids</translation>
    </message>
    <message>
      <source>More plots</source>
      <translation>Placettes supplémentaires</translation>
    </message>
    <message>
      <source>Most boxes in a tile</source>
      <translation>Maximum de cadres par tuile</translation>
    </message>
    <message>
      <source>Name about 20 birds of each species, and reject a few that are not birds.</source>
      <translation>Nommez environ 20 oiseaux de chaque espèce, et rejetez quelques détections qui n'en sont pas.</translation>
    </message>
    <message>
      <source>Name birds</source>
      <translation>Nommer des oiseaux</translation>
    </message>
    <message>
      <source>Name every bird from about 20 examples of each species.

Rejected birds teach it what is not a bird. It never changes a name that a person gave. The field 'label_next' ranks the birds most worth labelling next, and 'look_alike' groups similar birds, even with no labels at all.</source>
      <translation>Nomme chaque oiseau à partir d'environ 20 exemples par espèce.

Les oiseaux rejetés lui apprennent ce qui n'est pas un oiseau. Il ne change jamais un nom donné par une personne. Le champ 'label_next' classe les oiseaux les plus utiles à annoter, et 'look_alike' regroupe les oiseaux semblables, même sans aucune annotation.</translation>
    </message>
    <message>
      <source>Name species from a few labels</source>
      <translation>Nommer les espèces avec peu d'annotations</translation>
    </message>
    <message>
      <source>Name the birds with a classifier that was saved from the labels of an earlier survey.</source>
      <translation>Nomme les oiseaux avec un classifieur enregistré à partir des annotations d'un relevé antérieur.</translation>
    </message>
    <message>
      <source>Name the rest</source>
      <translation>Nommer le reste</translation>
    </message>
    <message>
      <source>Named birds</source>
      <translation>Oiseaux nommés</translation>
    </message>
    <message>
      <source>Names</source>
      <translation>Nomme</translation>
    </message>
    <message>
      <source>Names Royal and Caspian Terns, gulls, Great Cormorants and Great White Pelicans in colonies.</source>
      <translation>Identifie les sternes royales et caspiennes, les mouettes et goélands, les grands cormorans et les pélicans blancs dans les colonies.</translation>
    </message>
    <message>
      <source>Network</source>
      <translation>Réseau</translation>
    </message>
    <message>
      <source>Next page</source>
      <translation>Page suivante</translation>
    </message>
    <message>
      <source>Next plot</source>
      <translation>Placette suivante</translation>
    </message>
    <message>
      <source>No birds match these filters.</source>
      <translation>Aucun oiseau ne correspond à ces filtres.</translation>
    </message>
    <message>
      <source>No birds to show. 'Name the rest', under Species, sorts the birds anew.</source>
      <translation>Aucun oiseau à afficher. 'Nommer le reste', sous Espèces, les trie de nouveau.</translation>
    </message>
    <message>
      <source>No birds were detected here. Look over the map.</source>
      <translation>Aucun oiseau n'a été détecté ici. Examinez la carte.</translation>
    </message>
    <message>
      <source>No zones</source>
      <translation>Aucune zone</translation>
    </message>
    <message>
      <source>Not compared</source>
      <translation>Non comparé</translation>
    </message>
    <message>
      <source>Not reviewed, doubtful first</source>
      <translation>Non vérifiés, les douteux d'abord</translation>
    </message>
    <message>
      <source>Not surveyed</source>
      <translation>Non couvert</translation>
    </message>
    <message>
      <source>Notes</source>
      <translation>Notes</translation>
    </message>
    <message>
      <source>Nothing could be downloaded from {} ({}). Check the connection and the proxy under Settings &gt; Options &gt; Network, or install from a folder of wheels.</source>
      <translation>Rien n'a pu être téléchargé depuis {} ({}). Vérifiez la connexion et le proxy dans Préférences &gt; Options &gt; Réseau, ou installez depuis un dossier de paquets.</translation>
    </message>
    <message>
      <source>Number of birds</source>
      <translation>Nombre d'oiseaux</translation>
    </message>
    <message>
      <source>Number of colonies</source>
      <translation>Nombre de colonies</translation>
    </message>
    <message>
      <source>Number of plots</source>
      <translation>Nombre de placettes</translation>
    </message>
    <message>
      <source>Observer</source>
      <translation>Observateur</translation>
    </message>
    <message>
      <source>Of a bird for 'motion', in square pixels.</source>
      <translation>D'un oiseau pour 'motion', en pixels carrés.</translation>
    </message>
    <message>
      <source>OpenDroneMap poses</source>
      <translation>Poses d'OpenDroneMap</translation>
    </message>
    <message>
      <source>Or a folder of videos or frames</source>
      <translation>Ou un dossier de vidéos ou de trames</translation>
    </message>
    <message>
      <source>Or the address of a live stream</source>
      <translation>Ou l'adresse d'un flux en direct</translation>
    </message>
    <message>
      <source>Orthomosaic</source>
      <translation>Orthomosaïque</translation>
    </message>
    <message>
      <source>Orthomosaics, plain images, or a folder of them.</source>
      <translation>Des orthomosaïques, des images simples, ou un dossier qui en contient.</translation>
    </message>
    <message>
      <source>Orthomosaics, plain images, videos, or a folder of them.</source>
      <translation>Des orthomosaïques, des images simples, des vidéos, ou un dossier qui en contient.</translation>
    </message>
    <message>
      <source>Other</source>
      <translation>Autres</translation>
    </message>
    <message>
      <source>Outline each species' colonies, and map the birds' density.

Each outline has its count, area, density and nearest-neighbour distance, in true metres. Scattered birds, flying birds and rejected ones make no colony.</source>
      <translation>Délimite les colonies de chaque espèce et cartographie la densité des oiseaux.

Chaque contour a son effectif, sa surface, sa densité et sa distance au plus proche voisin, en mètres réels. Les oiseaux dispersés, en vol ou rejetés ne forment pas de colonie.</translation>
    </message>
    <message>
      <source>Outside complete areas, is every bird marked (complete) or only some (partial)? 'auto' takes boxes on plain images as complete, and all else as partial.</source>
      <translation>Hors des zones complètes, tous les oiseaux sont-ils marqués (complet) ou seulement certains (partiel) ? 'auto' tient les cadres des images simples pour complets, et le reste pour partiel.</translation>
    </message>
    <message>
      <source>Outside the zones</source>
      <translation>Hors des zones</translation>
    </message>
    <message>
      <source>Oversampling</source>
      <translation>Suréchantillonnage</translation>
    </message>
    <message>
      <source>Overwrite</source>
      <translation>Écraser</translation>
    </message>
    <message>
      <source>Pack a survey, or a whole season, into one zip for an agency.

It holds shapefiles, a GeoPackage, KML, counts for Excel and as CSV, and a Darwin Core Archive. It needs the site and the date, unless the survey records them.</source>
      <translation>Rassemble un relevé, ou toute une saison, dans un zip destiné à un organisme.

Il contient des shapefiles, un GeoPackage, du KML, les effectifs pour Excel et en CSV, et une archive Darwin Core. Il faut le site et la date, sauf s'ils figurent dans le relevé.</translation>
    </message>
    <message>
      <source>Package index</source>
      <translation>Index de paquets</translation>
    </message>
    <message>
      <source>Page</source>
      <translation>Page</translation>
    </message>
    <message>
      <source>Page of plots</source>
      <translation>Page de graphiques</translation>
    </message>
    <message>
      <source>Pairs for each bird</source>
      <translation>Couples par oiseau</translation>
    </message>
    <message>
      <source>Photos placed</source>
      <translation>Photos placées</translation>
    </message>
    <message>
      <source>Photos that could not be placed</source>
      <translation>Photos impossibles à placer</translation>
    </message>
    <message>
      <source>Pictures in a step. Left empty, it suits the device.</source>
      <translation>Images par étape. Si vide, la valeur s'adapte au processeur.</translation>
    </message>
    <message>
      <source>Pixel size</source>
      <translation>Taille du pixel</translation>
    </message>
    <message>
      <source>Pixel size (cm)</source>
      <translation>Taille du pixel (cm)</translation>
    </message>
    <message>
      <source>Pixel size of a web layer, in cm</source>
      <translation>Taille du pixel d'une couche web, en cm</translation>
    </message>
    <message>
      <source>Pixel values</source>
      <translation>Valeurs des pixels</translation>
    </message>
    <message>
      <source>Plan the next flight</source>
      <translation>Préparer le prochain vol</translation>
    </message>
    <message>
      <source>Plot of birds an hour</source>
      <translation>Graphique des oiseaux par heure</translation>
    </message>
    <message>
      <source>Plot {} of {}. Click birds that were missed, and reject or rename those that are wrong.</source>
      <translation>Placette {} sur {}. Cliquez sur les oiseaux manqués, et rejetez ou renommez ceux qui sont faux.</translation>
    </message>
    <message>
      <source>Plots</source>
      <translation>Placettes</translation>
    </message>
    <message>
      <source>Plots of open ground</source>
      <translation>Placettes de terrain libre</translation>
    </message>
    <message>
      <source>Plots spread evenly over the survey, which find flocks that were missed whole. Left empty, it is 60 to 200.</source>
      <translation>Des placettes réparties sur tout le relevé, qui révèlent les groupes entièrement manqués. Si vide, de 60 à 200.</translation>
    </message>
    <message>
      <source>Point at any option to read about it.</source>
      <translation>Survolez une option pour lire son aide.</translation>
    </message>
    <message>
      <source>Points, boxes or areas that name birds. Birds named or rejected in the layer itself always count too.</source>
      <translation>Des points, cadres ou zones qui nomment des oiseaux. Les oiseaux nommés ou rejetés dans la couche elle-même comptent toujours aussi.</translation>
    </message>
    <message>
      <source>Polygons in which every bird is labelled. Left empty, they are the labels' 'complete_areas' layer or checked plots.</source>
      <translation>Des polygones où chaque oiseau est annoté. Si vide, la couche 'complete_areas' des annotations ou les placettes contrôlées.</translation>
    </message>
    <message>
      <source>Polygons in which every bird is marked. Those whose 'split' field says 'test' are only scored.</source>
      <translation>Des polygones où chaque oiseau est marqué. Ceux dont le champ 'split' vaut 'test' ne servent qu'à l'évaluation.</translation>
    </message>
    <message>
      <source>Polygons of the ground that was searched, for a layer that is not a survey GeoPackage.</source>
      <translation>Les polygones du terrain exploré, pour une couche qui n'est pas un GeoPackage de relevé.</translation>
    </message>
    <message>
      <source>Polygons of the ground that was searched, for layers that are not survey GeoPackages. Give one for all surveys, or one for each.</source>
      <translation>Les polygones du terrain exploré, pour des couches qui ne sont pas des GeoPackages de relevé. Une valeur pour tous les relevés, ou une pour chacun.</translation>
    </message>
    <message>
      <source>Polygons to count in, such as islands or colonies, in any CRS.</source>
      <translation>Des polygones où compter, tels que des îles ou des colonies, dans tout SCR.</translation>
    </message>
    <message>
      <source>Precision</source>
      <translation>Précision</translation>
    </message>
    <message>
      <source>Preparing a private Python</source>
      <translation>Préparation d'un Python privé</translation>
    </message>
    <message>
      <source>Previous page</source>
      <translation>Page précédente</translation>
    </message>
    <message>
      <source>Previous plot</source>
      <translation>Placette précédente</translation>
    </message>
    <message>
      <source>QGIS keeps them out of its log and history.</source>
      <translation>QGIS ne les inscrit ni dans son journal ni dans son historique.</translation>
    </message>
    <message>
      <source>QGIS would log a password in the address. Give it under the advanced parameters instead.</source>
      <translation>QGIS inscrirait dans son journal un mot de passe placé dans l'adresse. Indiquez-le plutôt dans les paramètres avancés.</translation>
    </message>
    <message>
      <source>Quick mosaic</source>
      <translation>Mosaïque rapide</translation>
    </message>
    <message>
      <source>RGB</source>
      <translation>RGB</translation>
    </message>
    <message>
      <source>Random seed</source>
      <translation>Graine aléatoire</translation>
    </message>
    <message>
      <source>Rare species</source>
      <translation>Espèces rares</translation>
    </message>
    <message>
      <source>Recall</source>
      <translation>Rappel</translation>
    </message>
    <message>
      <source>Reconnect for</source>
      <translation>Se reconnecter pendant</translation>
    </message>
    <message>
      <source>Red, green and blue bands</source>
      <translation>Bandes rouge, verte et bleue</translation>
    </message>
    <message>
      <source>Reject (X)</source>
      <translation>Rejeter (X)</translation>
    </message>
    <message>
      <source>Reject birds</source>
      <translation>Rejeter des oiseaux</translation>
    </message>
    <message>
      <source>Rejected</source>
      <translation>Rejetés</translation>
    </message>
    <message>
      <source>Rejected, not counted</source>
      <translation>Rejetés, non comptés</translation>
    </message>
    <message>
      <source>Remove</source>
      <translation>Supprimer</translation>
    </message>
    <message>
      <source>Remove the engine? Your results stay, and you can install it again at any time.</source>
      <translation>Supprimer le moteur ? Vos résultats sont conservés, et vous pouvez le réinstaller à tout moment.</translation>
    </message>
    <message>
      <source>Remove this model</source>
      <translation>Retirer ce modèle</translation>
    </message>
    <message>
      <source>Replace the output if it exists.</source>
      <translation>Remplace la sortie si elle existe.</translation>
    </message>
    <message>
      <source>Report</source>
      <translation>Rapport</translation>
    </message>
    <message>
      <source>Report as PDF</source>
      <translation>Rapport en PDF</translation>
    </message>
    <message>
      <source>Review</source>
      <translation>Vérifier</translation>
    </message>
    <message>
      <source>Review birds</source>
      <translation>Vérifier les oiseaux</translation>
    </message>
    <message>
      <source>Review the {:,} birds of rare species</source>
      <translation>Vérifier les {:,} oiseaux d'espèces rares</translation>
    </message>
    <message>
      <source>Reviewed</source>
      <translation>Vérifiés</translation>
    </message>
    <message>
      <source>Revision</source>
      <translation>Révision</translation>
    </message>
    <message>
      <source>Run a real inference, and print the versions, the device and its speed.</source>
      <translation>Exécute une vraie inférence, et affiche les versions, le processeur et sa vitesse.</translation>
    </message>
    <message>
      <source>Running on a Dask cluster</source>
      <translation>Calcul sur un cluster Dask</translation>
    </message>
    <message>
      <source>Save as</source>
      <translation>Enregistrer sous</translation>
    </message>
    <message>
      <source>Save the edits</source>
      <translation>Enregistrer les modifications</translation>
    </message>
    <message>
      <source>Save the table</source>
      <translation>Enregistrer le tableau</translation>
    </message>
    <message>
      <source>Save what was learnt, to name the birds of the next survey as they are detected.</source>
      <translation>Enregistre ce qui a été appris, pour nommer les oiseaux du prochain relevé dès leur détection.</translation>
    </message>
    <message>
      <source>Saving the imagery of '{}' as {}</source>
      <translation>Enregistrement de l'imagerie de '{}' sous {}</translation>
    </message>
    <message>
      <source>Score</source>
      <translation>Score</translation>
    </message>
    <message>
      <source>Score only the areas or images whose 'split' field says this, such as test.</source>
      <translation>N'évalue que les zones ou images dont le champ 'split' a cette valeur, par exemple test.</translation>
    </message>
    <message>
      <source>Score threshold</source>
      <translation>Seuil de score</translation>
    </message>
    <message>
      <source>Search only inside these polygons, in any CRS.</source>
      <translation>Ne cherche qu'à l'intérieur de ces polygones, dans tout SCR.</translation>
    </message>
    <message>
      <source>Search only this extent</source>
      <translation>Ne chercher que dans cette emprise</translation>
    </message>
    <message>
      <source>Search trials</source>
      <translation>Essais de recherche</translation>
    </message>
    <message>
      <source>Seconds watched</source>
      <translation>Secondes observées</translation>
    </message>
    <message>
      <source>Seen</source>
      <translation>Vus</translation>
    </message>
    <message>
      <source>Selected on the map</source>
      <translation>Sélectionnés sur la carte</translation>
    </message>
    <message>
      <source>Sensitive species</source>
      <translation>Espèces sensibles</translation>
    </message>
    <message>
      <source>Sensitive species are placed only to a square of this size.</source>
      <translation>Les espèces sensibles ne sont situées qu'à un carré de cette taille près.</translation>
    </message>
    <message>
      <source>Separate several with a semicolon.</source>
      <translation>Séparez plusieurs valeurs par un point-virgule.</translation>
    </message>
    <message>
      <source>Set up</source>
      <translation>Configurer</translation>
    </message>
    <message>
      <source>Set up the engine</source>
      <translation>Configurer le moteur</translation>
    </message>
    <message>
      <source>Set-up did not succeed.</source>
      <translation>La configuration a échoué.</translation>
    </message>
    <message>
      <source>Simulated colony</source>
      <translation>Colonie simulée</translation>
    </message>
    <message>
      <source>Site</source>
      <translation>Site</translation>
    </message>
    <message>
      <source>Smallest area</source>
      <translation>Surface minimale</translation>
    </message>
    <message>
      <source>Smallest colony</source>
      <translation>Plus petite colonie</translation>
    </message>
    <message>
      <source>Some of {} is in use. Close QGIS, and delete that folder.</source>
      <translation>Une partie de {} est en cours d'utilisation. Fermez QGIS et supprimez ce dossier.</translation>
    </message>
    <message>
      <source>Species</source>
      <translation>Espèces</translation>
    </message>
    <message>
      <source>Species changed in {} checked plots. Check them again.</source>
      <translation>Des espèces ont changé dans {} placettes contrôlées. Contrôlez-les de nouveau.</translation>
    </message>
    <message>
      <source>Species classifier</source>
      <translation>Classifieur d'espèces</translation>
    </message>
    <message>
      <source>Species confidence</source>
      <translation>Confiance dans l'espèce</translation>
    </message>
    <message>
      <source>Species field</source>
      <translation>Champ de l'espèce</translation>
    </message>
    <message>
      <source>Species field of the labels</source>
      <translation>Champ de l'espèce dans les annotations</translation>
    </message>
    <message>
      <source>Species list</source>
      <translation>Liste d'espèces</translation>
    </message>
    <message>
      <source>Species looked for</source>
      <translation>Espèces recherchées</translation>
    </message>
    <message>
      <source>Species table</source>
      <translation>Tableau des espèces</translation>
    </message>
    <message>
      <source>Species whose positions are hidden, or 'all'.</source>
      <translation>Les espèces dont la position est masquée, ou 'all'.</translation>
    </message>
    <message>
      <source>Species with fewer labels become 'Other'.</source>
      <translation>Les espèces qui ont moins d'annotations deviennent 'Other'.</translation>
    </message>
    <message>
      <source>Split</source>
      <translation>Partition</translation>
    </message>
    <message>
      <source>Start time</source>
      <translation>Heure de début</translation>
    </message>
    <message>
      <source>Starting model</source>
      <translation>Modèle de départ</translation>
    </message>
    <message>
      <source>Starting weights</source>
      <translation>Poids de départ</translation>
    </message>
    <message>
      <source>Steps</source>
      <translation>Étapes</translation>
    </message>
    <message>
      <source>Stop after this many seconds of each video or stream.</source>
      <translation>S'arrête après ce nombre de secondes de chaque vidéo ou flux.</translation>
    </message>
    <message>
      <source>Stream's user name and password</source>
      <translation>Nom d'utilisateur et mot de passe du flux</translation>
    </message>
    <message>
      <source>Stretches and files skipped</source>
      <translation>Passages et fichiers ignorés</translation>
    </message>
    <message>
      <source>Such as 45cm or 30px. Left empty, it is measured at the labels.</source>
      <translation>Par exemple 45cm ou 30px. Si vide, elle est mesurée sur les annotations.</translation>
    </message>
    <message>
      <source>Such as rtsp://camera/live. Cancel ends the watch, and keeps its files.</source>
      <translation>Par exemple rtsp://camera/live. Annuler met fin à l'observation et conserve ses fichiers.</translation>
    </message>
    <message>
      <source>Survey GeoPackages, or any layers with a point for each bird. Several make a season.</source>
      <translation>Des GeoPackages de relevé, ou toutes couches avec un point par oiseau. Plusieurs forment une saison.</translation>
    </message>
    <message>
      <source>Table of photos</source>
      <translation>Tableau des photos</translation>
    </message>
    <message>
      <source>Take-off height, in metres</source>
      <translation>Hauteur de décollage, en mètres</translation>
    </message>
    <message>
      <source>Target CRS</source>
      <translation>SCR cible</translation>
    </message>
    <message>
      <source>Teach a model your birds, from points or boxes.

About 100 points are a good start. For the best model and a true score, draw a few polygons, with birds and without, mark every bird inside them, and give them as complete areas. Elsewhere, unmarked birds do no harm. Species are learnt from the labels' species field. A run that is stopped carries on when it is started again.</source>
      <translation>Apprenez vos oiseaux à un modèle, à partir de points ou de cadres.

Une centaine de points est un bon début. Pour le meilleur modèle et une évaluation fidèle, tracez quelques polygones, avec et sans oiseaux, marquez-y chaque oiseau, et donnez-les comme zones complètes. Ailleurs, les oiseaux non marqués ne nuisent pas. Les espèces sont apprises du champ de l'espèce des annotations. Un calcul interrompu reprend quand on le relance.</translation>
    </message>
    <message>
      <source>Terrain model</source>
      <translation>Modèle de terrain</translation>
    </message>
    <message>
      <source>Test and update</source>
      <translation>Tester et mettre à jour</translation>
    </message>
    <message>
      <source>Testing the engine</source>
      <translation>Test du moteur</translation>
    </message>
    <message>
      <source>That extent of '{}' is too large to download. Zoom in, or set a larger pixel size.</source>
      <translation>Cette emprise de '{}' est trop grande pour être téléchargée. Zoomez, ou augmentez la taille du pixel.</translation>
    </message>
    <message>
      <source>That is outside the plot. A bird on the line belongs where its middle is.</source>
      <translation>C'est hors de la placette. Un oiseau sur la limite appartient au côté où se trouve son milieu.</translation>
    </message>
    <message>
      <source>That login has no user name. Choose one of the kind 'Basic authentication'.</source>
      <translation>Ces identifiants n'ont pas de nom d'utilisateur. Choisissez-en du type 'Authentification basique'.</translation>
    </message>
    <message>
      <source>The CRS of the shapefiles and the GeoPackage. Left empty, it is the birds' own.</source>
      <translation>Le SCR des shapefiles et du GeoPackage. Si vide, celui des oiseaux.</translation>
    </message>
    <message>
      <source>The ONNX file to write. Its report goes beside it.</source>
      <translation>Le fichier ONNX à écrire. Son rapport est placé à côté.</translation>
    </message>
    <message>
      <source>The Python chosen for the engine, {}, does not exist.</source>
      <translation>Le Python choisi pour le moteur, {}, n'existe pas.</translation>
    </message>
    <message>
      <source>The address of a Dask cluster whose workers can read the imagery.</source>
      <translation>L'adresse d'un cluster Dask dont les nœuds peuvent lire l'imagerie.</translation>
    </message>
    <message>
      <source>The address of your organisation's mirror of PyPI. Left empty, pip's settings are followed.</source>
      <translation>L'adresse du miroir PyPI de votre organisation. Si vide, les réglages de pip sont suivis.</translation>
    </message>
    <message>
      <source>The cameras that OpenDroneMap solved: its shots.geojson or reconstruction.json.</source>
      <translation>Les prises de vue calculées par OpenDroneMap : son shots.geojson ou reconstruction.json.</translation>
    </message>
    <message>
      <source>The checked plots, if they are not in the birds' own GeoPackage.</source>
      <translation>Les placettes contrôlées, si elles ne sont pas dans le GeoPackage des oiseaux.</translation>
    </message>
    <message>
      <source>The day of the flight, as YYYY-MM-DD, kept with the survey.</source>
      <translation>Le jour du vol, au format AAAA-MM-JJ, conservé avec le relevé.</translation>
    </message>
    <message>
      <source>The day of the flight, as YYYY-MM-DD. Give one for all surveys, or one for each.</source>
      <translation>Le jour du vol, au format AAAA-MM-JJ. Une valeur pour tous les relevés, ou une pour chacun.</translation>
    </message>
    <message>
      <source>The detections as labels, to correct and train on.</source>
      <translation>Les détections sous forme d'annotations, à corriger puis à utiliser pour l'entraînement.</translation>
    </message>
    <message>
      <source>The download of the installer, uv, is damaged. Try again.</source>
      <translation>Le téléchargement de l'installateur, uv, est endommagé. Réessayez.</translation>
    </message>
    <message>
      <source>The drone's photos as they come off its card, subfolders too.</source>
      <translation>Les photos du drone telles qu'elles sortent de sa carte, sous-dossiers compris.</translation>
    </message>
    <message>
      <source>The earlier survey, or any layer of birds.</source>
      <translation>Le relevé antérieur, ou toute couche d'oiseaux.</translation>
    </message>
    <message>
      <source>The edits could not be saved, and are still in the layer. The cause: {}</source>
      <translation>Les modifications n'ont pas pu être enregistrées et restent dans la couche. La cause : {}</translation>
    </message>
    <message>
      <source>The engine could not be installed from that folder. It needs every wheel, and an installed Python.</source>
      <translation>Le moteur n'a pas pu être installé depuis ce dossier. Il faut tous les paquets, et un Python installé.</translation>
    </message>
    <message>
      <source>The engine could not be installed. Check the connection and the free disk space, and retry.</source>
      <translation>Le moteur n'a pas pu être installé. Vérifiez la connexion et l'espace disque libre, puis réessayez.</translation>
    </message>
    <message>
      <source>The engine failed its test, and is being installed again.</source>
      <translation>Le moteur a échoué à son test et va être réinstallé.</translation>
    </message>
    <message>
      <source>The engine has been removed.</source>
      <translation>Le moteur a été supprimé.</translation>
    </message>
    <message>
      <source>The engine is already being set up. Wait for that to end.</source>
      <translation>Le moteur est déjà en cours de configuration. Attendez la fin.</translation>
    </message>
    <message>
      <source>The engine is ready.</source>
      <translation>Le moteur est prêt.</translation>
    </message>
    <message>
      <source>The engine stopped unexpectedly ({}). If that happens again, it may need a repair.</source>
      <translation>Le moteur s'est arrêté de façon inattendue ({}). Si cela se reproduit, il faut peut-être le réparer.</translation>
    </message>
    <message>
      <source>The engine's Python</source>
      <translation>Python du moteur</translation>
    </message>
    <message>
      <source>The engine's folder</source>
      <translation>Dossier du moteur</translation>
    </message>
    <message>
      <source>The extent and the area of interest do not overlap. Leave one of them empty.</source>
      <translation>L'emprise et la zone d'intérêt ne se recouvrent pas. Laissez l'une des deux vide.</translation>
    </message>
    <message>
      <source>The extent has no area or no CRS. Take it from the map, or leave it empty.</source>
      <translation>L'emprise n'a pas de surface ou pas de SCR. Prenez-la sur la carte, ou laissez-la vide.</translation>
    </message>
    <message>
      <source>The extent lies outside the layer. Move the map to the imagery.</source>
      <translation>L'emprise est hors de la couche. Déplacez la carte sur l'imagerie.</translation>
    </message>
    <message>
      <source>The field that names each zone. Left empty, it is the one called 'zone' or 'name'.</source>
      <translation>Le champ qui nomme chaque zone. Si vide, celui qui s'appelle 'zone' ou 'name'.</translation>
    </message>
    <message>
      <source>The field that names the species. Left empty, it is the one called 'species' or 'label'.</source>
      <translation>Le champ qui nomme l'espèce. Si vide, celui qui s'appelle 'species' ou 'label'.</translation>
    </message>
    <message>
      <source>The frames a second that were taken. Left empty, each frame's own time is used.</source>
      <translation>Le nombre de trames prises par seconde. Si vide, l'horodatage de chaque trame est utilisé.</translation>
    </message>
    <message>
      <source>The ground size of a pixel that the model was trained on. Imagery is resampled to it.</source>
      <translation>La taille au sol du pixel avec lequel le modèle a été entraîné. L'imagerie y est rééchantillonnée.</translation>
    </message>
    <message>
      <source>The imagery '{}' cannot be found. Choose a raster layer or a file.</source>
      <translation>L'imagerie '{}' est introuvable. Choisissez une couche raster ou un fichier.</translation>
    </message>
    <message>
      <source>The imagery is missing. Add it to the project, or locate it.</source>
      <translation>L'imagerie manque. Ajoutez-la au projet, ou localisez-la.</translation>
    </message>
    <message>
      <source>The imagery is no longer at {}.</source>
      <translation>L'imagerie n'est plus dans {}.</translation>
    </message>
    <message>
      <source>The imagery of '{}' could not be saved. Check that it shows on the map, and try again.</source>
      <translation>L'imagerie de '{}' n'a pas pu être enregistrée. Vérifiez qu'elle s'affiche sur la carte, puis réessayez.</translation>
    </message>
    <message>
      <source>The intersection over union that a match needs. Left empty, it is 0.5.</source>
      <translation>L'intersection sur l'union requise pour un appariement. Si vide, 0.5.</translation>
    </message>
    <message>
      <source>The later survey. Give several for a trend.</source>
      <translation>Le relevé ultérieur. Donnez-en plusieurs pour une tendance.</translation>
    </message>
    <message>
      <source>The layer '{}' of {} is being edited. Save or discard the edits, then run again.</source>
      <translation>La couche '{}' de {} est en cours d'édition. Enregistrez ou abandonnez les modifications, puis relancez.</translation>
    </message>
    <message>
      <source>The layer cannot be edited. Save a copy of it in a folder that you can write to.</source>
      <translation>La couche n'est pas modifiable. Enregistrez-en une copie dans un dossier où vous pouvez écrire.</translation>
    </message>
    <message>
      <source>The layer's filter hides birds that a count needs.</source>
      <translation>Le filtre de la couche masque des oiseaux nécessaires au comptage.</translation>
    </message>
    <message>
      <source>The length of a typical bird in the images that the model was trained on.</source>
      <translation>La longueur d'un oiseau typique dans les images d'entraînement du modèle.</translation>
    </message>
    <message>
      <source>The length of a typical bird seen from above, such as 45cm or 30px. Left empty, it is found from the imagery.</source>
      <translation>La longueur d'un oiseau typique vu de dessus, par exemple 45cm ou 30px. Si vide, elle est déduite de l'imagerie.</translation>
    </message>
    <message>
      <source>The local time of the flight, as HH:MM. Give one for all surveys, or one for each.</source>
      <translation>L'heure locale du vol, au format HH:MM. Une valeur pour tous les relevés, ou une pour chacun.</translation>
    </message>
    <message>
      <source>The map shows no imagery. Add an orthomosaic, and zoom to some birds.</source>
      <translation>La carte ne montre aucune imagerie. Ajoutez une orthomosaïque et zoomez sur des oiseaux.</translation>
    </message>
    <message>
      <source>The method that a model for video is taught. Left empty, it is 'temporal'. A folder of frames needs it.</source>
      <translation>La méthode enseignée à un modèle pour la vidéo. Si vide, 'temporal'. Un dossier de trames l'exige.</translation>
    </message>
    <message>
      <source>The model that found the birds. Left empty, it is the one that the survey names.</source>
      <translation>Le modèle qui a trouvé les oiseaux. Si vide, celui que le relevé indique.</translation>
    </message>
    <message>
      <source>The model's threshold: detections from this score up are birds.</source>
      <translation>Le seuil du modèle : à partir de ce score, les détections sont des oiseaux.</translation>
    </message>
    <message>
      <source>The names in the model's order, separated by commas, or a text file with one a line. Left empty, they are the model's own.</source>
      <translation>Les noms dans l'ordre du modèle, séparés par des virgules, ou un fichier texte avec un nom par ligne. Si vide, ceux du modèle.</translation>
    </message>
    <message>
      <source>The new engine failed its test ({}), so it was not kept. See 'If it fails' in the help.</source>
      <translation>Le nouveau moteur a échoué à son test ({}) et n'a pas été conservé. Voir 'If it fails' dans l'aide.</translation>
    </message>
    <message>
      <source>The number of groups that the birds are sorted into by their looks.</source>
      <translation>Le nombre de groupes dans lesquels les oiseaux sont répartis selon leur aspect.</translation>
    </message>
    <message>
      <source>The order in which an ONNX model takes red, green and blue.</source>
      <translation>L'ordre dans lequel un modèle ONNX reçoit le rouge, le vert et le bleu.</translation>
    </message>
    <message>
      <source>The orthomosaic that the birds were found in. Left empty, it is the one that the survey names.</source>
      <translation>L'orthomosaïque où les oiseaux ont été trouvés. Si vide, celle que le relevé indique.</translation>
    </message>
    <message>
      <source>The page of accuracy figures. Left empty, it goes beside the model.</source>
      <translation>La page des chiffres d'exactitude. Si vide, elle est placée à côté du modèle.</translation>
    </message>
    <message>
      <source>The pixels that neighbouring windows share: more than a bird's length. Left empty, it suits the model.</source>
      <translation>Les pixels communs aux fenêtres voisines : plus que la longueur d'un oiseau. Si vide, la valeur s'adapte au modèle.</translation>
    </message>
    <message>
      <source>The report, as a web page or a PDF.</source>
      <translation>Le rapport, en page web ou en PDF.</translation>
    </message>
    <message>
      <source>The result is temporary, and is lost when QGIS closes. Name a file to keep it.</source>
      <translation>Le résultat est temporaire et sera perdu à la fermeture de QGIS. Indiquez un fichier pour le conserver.</translation>
    </message>
    <message>
      <source>The same as a picture.</source>
      <translation>La même chose, en image.</translation>
    </message>
    <message>
      <source>The same report as a PDF too.</source>
      <translation>Le même rapport, aussi en PDF.</translation>
    </message>
    <message>
      <source>The same seed draws the same plots.</source>
      <translation>La même graine tire les mêmes placettes.</translation>
    </message>
    <message>
      <source>The seconds to keep trying a stream that has dropped.</source>
      <translation>Le nombre de secondes pendant lesquelles réessayer un flux interrompu.</translation>
    </message>
    <message>
      <source>The selected birds have no species. Name them, or press Space again to leave them so.</source>
      <translation>Les oiseaux sélectionnés n'ont pas d'espèce. Nommez-les, ou appuyez de nouveau sur Espace pour les laisser ainsi.</translation>
    </message>
    <message>
      <source>The share of the birds that the plots hold. Left empty, it is 5 %, or 500 birds if that is more.</source>
      <translation>La part des oiseaux que contiennent les placettes. Si vide, 5 %, ou 500 oiseaux si c'est davantage.</translation>
    </message>
    <message>
      <source>The side of a plot of open ground. Left empty, it is 40 bird lengths.</source>
      <translation>Le côté d'une placette de terrain libre. Si vide, 40 longueurs d'oiseau.</translation>
    </message>
    <message>
      <source>The side of the images that the model was trained on, in pixels.</source>
      <translation>Le côté des images d'entraînement du modèle, en pixels.</translation>
    </message>
    <message>
      <source>The side of the raster's cells. Left empty, it follows the birds' spacing.</source>
      <translation>Le côté des cellules du raster. Si vide, il suit l'espacement des oiseaux.</translation>
    </message>
    <message>
      <source>The side of the tiles for Faster R-CNN, RetinaNet and export, in pixels.</source>
      <translation>Le côté des tuiles pour Faster R-CNN, RetinaNet et l'export, en pixels.</translation>
    </message>
    <message>
      <source>The side of the windows that the model sees, in its pixels. Left empty, it suits the model.</source>
      <translation>Le côté des fenêtres que voit le modèle, dans ses pixels. Si vide, il s'adapte au modèle.</translation>
    </message>
    <message>
      <source>The site's name, kept with the survey.</source>
      <translation>Le nom du site, conservé avec le relevé.</translation>
    </message>
    <message>
      <source>The site's name. Give one for all surveys, or one for each.</source>
      <translation>Le nom du site. Une valeur pour tous les relevés, ou une pour chacun.</translation>
    </message>
    <message>
      <source>The table says how many more plots would narrow each interval to this much either way.</source>
      <translation>Le tableau indique combien de placettes en plus ramèneraient chaque intervalle à cette marge de part et d'autre.</translation>
    </message>
    <message>
      <source>The tables, maps and trend plot as a page. Left empty, it goes beside the result.</source>
      <translation>Les tableaux, les cartes et la courbe de tendance sur une page. Si vide, elle est placée à côté du résultat.</translation>
    </message>
    <message>
      <source>The values that an ONNX model takes. 'auto' is what its layout usually takes.</source>
      <translation>Les valeurs que reçoit un modèle ONNX. 'auto' correspond à l'usage pour son format.</translation>
    </message>
    <message>
      <source>The zip to send.</source>
      <translation>Le zip à envoyer.</translation>
    </message>
    <message>
      <source>These species get a row, with a zero if none were seen.</source>
      <translation>Ces espèces ont une ligne, avec un zéro si aucune n'a été vue.</translation>
    </message>
    <message>
      <source>They hold no birds (empty), or are not scored (skip). 'auto' skips images, and takes frames as empty.</source>
      <translation>Elles ne contiennent aucun oiseau (vide) ou ne sont pas évaluées (ignorer). 'auto' ignore les images et tient les trames pour vides.</translation>
    </message>
    <message>
      <source>This computer has no graphics card and driver for the device '{}'. Choose 'auto'.</source>
      <translation>Cet ordinateur n'a pas de carte graphique et de pilote pour '{}'. Choisissez 'auto'.</translation>
    </message>
    <message>
      <source>This file has a layer of your own called 'plots'. Rename it first.</source>
      <translation>Ce fichier contient une de vos couches nommée 'plots'. Renommez-la d'abord.</translation>
    </message>
    <message>
      <source>This layer is temporary, and would be lost with your review when QGIS closes. Save it first.</source>
      <translation>Cette couche est temporaire et serait perdue avec votre vérification à la fermeture de QGIS. Enregistrez-la d'abord.</translation>
    </message>
    <message>
      <source>This tool needs an optional part of the engine: '{}'.</source>
      <translation>Cet outil demande une partie facultative du moteur : '{}'.</translation>
    </message>
    <message>
      <source>Tick 'Processing' under Plugins &gt; Manage and Install Plugins: it shows the tools' dialogs.</source>
      <translation>Cochez 'Processing' dans Extensions &gt; Installer/Gérer les extensions : il affiche les fenêtres des outils.</translation>
    </message>
    <message>
      <source>Tile format</source>
      <translation>Format des tuiles</translation>
    </message>
    <message>
      <source>Tile overlap</source>
      <translation>Recouvrement des tuiles</translation>
    </message>
    <message>
      <source>Tile size</source>
      <translation>Taille des tuiles</translation>
    </message>
    <message>
      <source>Tiles</source>
      <translation>Tuiles</translation>
    </message>
    <message>
      <source>Tiles only</source>
      <translation>Tuiles seulement</translation>
    </message>
    <message>
      <source>Time</source>
      <translation>Heure</translation>
    </message>
    <message>
      <source>To check</source>
      <translation>À contrôler</translation>
    </message>
    <message>
      <source>Tracks</source>
      <translation>Trajectoires</translation>
    </message>
    <message>
      <source>Train a model</source>
      <translation>Entraîner un modèle</translation>
    </message>
    <message>
      <source>Train this many models, each validated on other ground, to vote together. They share the minutes.</source>
      <translation>Entraîne ce nombre de modèles, chacun validé sur un autre terrain, pour qu'ils votent ensemble. Ils se partagent les minutes.</translation>
    </message>
    <message>
      <source>Trained model</source>
      <translation>Modèle entraîné</translation>
    </message>
    <message>
      <source>Trained on</source>
      <translation>Entraîné sur</translation>
    </message>
    <message>
      <source>Training and importing models</source>
      <translation>Entraîner et importer des modèles</translation>
    </message>
    <message>
      <source>Try a sample</source>
      <translation>Essayer un exemple</translation>
    </message>
    <message>
      <source>Try again</source>
      <translation>Réessayer</translation>
    </message>
    <message>
      <source>Try this many learning rates and decays first, in half of the minutes.</source>
      <translation>Essaie d'abord ce nombre de taux d'apprentissage et de décroissances, pendant la moitié des minutes.</translation>
    </message>
    <message>
      <source>Two boxes, of any classes, whose intersection over union is above this are one bird.</source>
      <translation>Deux cadres, de toutes classes, dont l'intersection sur l'union dépasse cette valeur sont un seul oiseau.</translation>
    </message>
    <message>
      <source>Type a species or its code (N)</source>
      <translation>Saisissez une espèce ou son code (N)</translation>
    </message>
    <message>
      <source>Uncorrected: no plots have been checked, so there is no interval.</source>
      <translation>Non corrigé : aucune placette n'a été contrôlée, il n'y a donc pas d'intervalle.</translation>
    </message>
    <message>
      <source>Unidentified bird</source>
      <translation>Oiseau non identifié</translation>
    </message>
    <message>
      <source>Unit</source>
      <translation>Unité</translation>
    </message>
    <message>
      <source>Upper end of the 95 % interval</source>
      <translation>Borne supérieure de l'intervalle à 95 %</translation>
    </message>
    <message>
      <source>Use the files of this folder, and not the layer above.</source>
      <translation>Utilise les fichiers de ce dossier, et non la couche ci-dessus.</translation>
    </message>
    <message>
      <source>Use the graphics card</source>
      <translation>Utiliser la carte graphique</translation>
    </message>
    <message>
      <source>Use the {}. Adds CUDA: about 2 GB.</source>
      <translation>Utiliser la {}. Ajoute CUDA : environ 2 Go.</translation>
    </message>
    <message>
      <source>Use this 35 mm equivalent in place of the photos' own.</source>
      <translation>Utilise cet équivalent 35 mm à la place de celui des photos.</translation>
    </message>
    <message>
      <source>Use this in place of the photos' own. Straight down is -90.</source>
      <translation>Utilise cette valeur à la place de celle des photos. La verticale vers le bas est -90.</translation>
    </message>
    <message>
      <source>Video file</source>
      <translation>Fichier vidéo</translation>
    </message>
    <message>
      <source>Video files, folders of them, folders of frames, or the address of one live stream.</source>
      <translation>Des fichiers vidéo, des dossiers de vidéos, des dossiers de trames, ou l'adresse d'un flux en direct.</translation>
    </message>
    <message>
      <source>Video method</source>
      <translation>Méthode vidéo</translation>
    </message>
    <message>
      <source>Videos</source>
      <translation>Vidéos</translation>
    </message>
    <message>
      <source>Voting</source>
      <translation>Vote</translation>
    </message>
    <message>
      <source>Wanted precision (%)</source>
      <translation>Précision souhaitée (%)</translation>
    </message>
    <message>
      <source>Weather, tide, disturbance and the like. Give one for all surveys, or one for each.</source>
      <translation>Météo, marée, dérangement, etc. Une valeur pour tous les relevés, ou une pour chacun.</translation>
    </message>
    <message>
      <source>Weight decay</source>
      <translation>Décroissance des poids</translation>
    </message>
    <message>
      <source>West African seabirds</source>
      <translation>Oiseaux marins d'Afrique de l'Ouest</translation>
    </message>
    <message>
      <source>What Faster R-CNN or RetinaNet starts from. They are downloaded once.</source>
      <translation>Le point de départ de Faster R-CNN ou RetinaNet. Ils sont téléchargés une seule fois.</translation>
    </message>
    <message>
      <source>What the points stand for. Choose nests only if a person marked nests.</source>
      <translation>Ce que représentent les points. Ne choisissez nids que si une personne a marqué des nids.</translation>
    </message>
    <message>
      <source>When the first frame was taken, as YYYY-MM-DD HH:MM:SS. Left empty, it is read from each video's name or tags.</source>
      <translation>Le moment où la première trame a été prise, au format AAAA-MM-JJ HH:MM:SS. Si vide, il est lu dans le nom ou les métadonnées de chaque vidéo.</translation>
    </message>
    <message>
      <source>Where it trains. 'auto' takes an NVIDIA GPU that works, or else the CPU.</source>
      <translation>Où se fait l'entraînement. 'auto' prend un GPU NVIDIA qui fonctionne, ou à défaut le CPU.</translation>
    </message>
    <message>
      <source>Where the birds go. A GeoPackage keeps the whole survey.</source>
      <translation>Où vont les oiseaux. Un GeoPackage conserve tout le relevé.</translation>
    </message>
    <message>
      <source>Where the birds go. A GeoPackage keeps the whole survey. Plain images need a CSV file.</source>
      <translation>Où vont les oiseaux. Un GeoPackage conserve tout le relevé. Les images simples demandent un fichier CSV.</translation>
    </message>
    <message>
      <source>Where the figures go. Beside a JSON file go the page and the layer, unless they are named.</source>
      <translation>Où vont les chiffres. La page et la couche sont placées à côté d'un fichier JSON, sauf si elles sont nommées.</translation>
    </message>
    <message>
      <source>Where the model goes, with its card.</source>
      <translation>Où va le modèle, avec sa fiche.</translation>
    </message>
    <message>
      <source>Where the model runs. 'auto' takes a GPU that works, or else the CPU.</source>
      <translation>Où s'exécute le modèle. 'auto' prend un GPU qui fonctionne, ou à défaut le CPU.</translation>
    </message>
    <message>
      <source>Where the named birds go. A GeoPackage keeps the whole survey.</source>
      <translation>Où vont les oiseaux nommés. Un GeoPackage conserve tout le relevé.</translation>
    </message>
    <message>
      <source>Where the outlines go.</source>
      <translation>Où vont les contours.</translation>
    </message>
    <message>
      <source>Who made the survey. Give one for all surveys, or one for each.</source>
      <translation>Qui a fait le relevé. Une valeur pour tous les relevés, ou une pour chacun.</translation>
    </message>
    <message>
      <source>Whole survey</source>
      <translation>Tout le relevé</translation>
    </message>
    <message>
      <source>With an NVIDIA graphics card it also downloads about 2 GB for CUDA, unless the device is 'cpu'.</source>
      <translation>Avec une carte graphique NVIDIA, il télécharge aussi environ 2 Go pour CUDA, sauf si le processeur choisi est 'cpu'.</translation>
    </message>
    <message>
      <source>With several models, a bird needs one of them (affirmative), most (consensus) or all (unanimous).</source>
      <translation>Avec plusieurs modèles, un oiseau en demande un (affirmatif), la plupart (consensus) ou tous (unanime).</translation>
    </message>
    <message>
      <source>Working. You can use QGIS meanwhile.</source>
      <translation>En cours. Vous pouvez utiliser QGIS pendant ce temps.</translation>
    </message>
    <message>
      <source>Worth labelling next</source>
      <translation>Les plus utiles à annoter</translation>
    </message>
    <message>
      <source>Write a report</source>
      <translation>Rédiger un rapport</translation>
    </message>
    <message>
      <source>Write the report of a survey, or of a whole season, as one page or PDF.

It has a map, counts with their intervals, a chart, sample birds, how much was reviewed, and the methods.</source>
      <translation>Rédige le rapport d'un relevé, ou de toute une saison, en une page ou un PDF.

Il contient une carte, les effectifs avec leurs intervalles, un graphique, des exemples d'oiseaux, la part vérifiée et les méthodes.</translation>
    </message>
    <message>
      <source>Write the tiles, and train nothing.</source>
      <translation>Écrit les tuiles, sans rien entraîner.</translation>
    </message>
    <message>
      <source>YOLOv4's width</source>
      <translation>Largeur de YOLOv4</translation>
    </message>
    <message>
      <source>Your corrections stay, but the {} checked plots will no longer count. Draw new plots?</source>
      <translation>Vos corrections sont conservées, mais les {} placettes contrôlées ne compteront plus. Tirer de nouvelles placettes ?</translation>
    </message>
    <message>
      <source>Your own list</source>
      <translation>Votre propre liste</translation>
    </message>
    <message>
      <source>Your own table of names and codes. The bundled lists are always used.</source>
      <translation>Votre propre tableau de noms et de codes. Les listes fournies sont toujours utilisées.</translation>
    </message>
    <message>
      <source>Zone</source>
      <translation>Zone</translation>
    </message>
    <message>
      <source>Zone name field</source>
      <translation>Champ du nom de zone</translation>
    </message>
    <message>
      <source>Zones</source>
      <translation>Zones</translation>
    </message>
    <message>
      <source>affirmative</source>
      <translation>affirmatif</translation>
    </message>
    <message>
      <source>auto</source>
      <translation>auto</translation>
    </message>
    <message>
      <source>bird,colony,count,census,survey,drone,wildlife</source>
      <translation>oiseau,colonie,comptage,recensement,relevé,drone,faune</translation>
    </message>
    <message>
      <source>box</source>
      <translation>cadre</translation>
    </message>
    <message>
      <source>centre</source>
      <translation>centre</translation>
    </message>
    <message>
      <source>centres</source>
      <translation>centres</translation>
    </message>
    <message>
      <source>coco</source>
      <translation>coco</translation>
    </message>
    <message>
      <source>complete</source>
      <translation>complet</translation>
    </message>
    <message>
      <source>consensus</source>
      <translation>consensus</translation>
    </message>
    <message>
      <source>coreml</source>
      <translation>coreml</translation>
    </message>
    <message>
      <source>cpu</source>
      <translation>cpu</translation>
    </message>
    <message>
      <source>cuda</source>
      <translation>cuda</translation>
    </message>
    <message>
      <source>detectron2</source>
      <translation>detectron2</translation>
    </message>
    <message>
      <source>detr</source>
      <translation>detr</translation>
    </message>
    <message>
      <source>detr-sigmoid</source>
      <translation>detr-sigmoid</translation>
    </message>
    <message>
      <source>directml</source>
      <translation>directml</translation>
    </message>
    <message>
      <source>distance</source>
      <translation>distance</translation>
    </message>
    <message>
      <source>empty</source>
      <translation>vide</translation>
    </message>
    <message>
      <source>exit status {}</source>
      <translation>code de sortie {}</translation>
    </message>
    <message>
      <source>faster-rcnn</source>
      <translation>faster-rcnn</translation>
    </message>
    <message>
      <source>frame</source>
      <translation>frame</translation>
    </message>
    <message>
      <source>full</source>
      <translation>full</translation>
    </message>
    <message>
      <source>imagenet</source>
      <translation>imagenet</translation>
    </message>
    <message>
      <source>individuals</source>
      <translation>individus</translation>
    </message>
    <message>
      <source>iou</source>
      <translation>iou</translation>
    </message>
    <message>
      <source>motion</source>
      <translation>motion</translation>
    </message>
    <message>
      <source>nests</source>
      <translation>nids</translation>
    </message>
    <message>
      <source>partial</source>
      <translation>partiel</translation>
    </message>
    <message>
      <source>pip's settings cannot be read. Correct that file: {}</source>
      <translation>Les réglages de pip sont illisibles. Corrigez ce fichier : {}</translation>
    </message>
    <message>
      <source>point</source>
      <translation>point</translation>
    </message>
    <message>
      <source>retinanet</source>
      <translation>retinanet</translation>
    </message>
    <message>
      <source>rt-detr</source>
      <translation>rt-detr</translation>
    </message>
    <message>
      <source>rt-detr-transformers</source>
      <translation>rt-detr-transformers</translation>
    </message>
    <message>
      <source>rt-detr-ultralytics</source>
      <translation>rt-detr-ultralytics</translation>
    </message>
    <message>
      <source>rt-detr-ultralytics-old</source>
      <translation>rt-detr-ultralytics-old</translation>
    </message>
    <message>
      <source>skip</source>
      <translation>ignorer</translation>
    </message>
    <message>
      <source>temporal</source>
      <translation>temporal</translation>
    </message>
    <message>
      <source>tiles</source>
      <translation>tiles</translation>
    </message>
    <message>
      <source>torchvision</source>
      <translation>torchvision</translation>
    </message>
    <message>
      <source>unanimous</source>
      <translation>unanime</translation>
    </message>
    <message>
      <source>up to {} a square metre</source>
      <translation>jusqu'à {} par mètre carré</translation>
    </message>
    <message>
      <source>webgpu</source>
      <translation>webgpu</translation>
    </message>
    <message>
      <source>yolo</source>
      <translation>yolo</translation>
    </message>
    <message>
      <source>yolo-end2end</source>
      <translation>yolo-end2end</translation>
    </message>
    <message>
      <source>yolo-end2end-obb</source>
      <translation>yolo-end2end-obb</translation>
    </message>
    <message>
      <source>yolov4</source>
      <translation>yolov4</translation>
    </message>
    <message>
      <source>yolov5</source>
      <translation>yolov5</translation>
    </message>
    <message>
      <source>yolov8</source>
      <translation>yolov8</translation>
    </message>
    <message>
      <source>yolov8-obb</source>
      <translation>yolov8-obb</translation>
    </message>
    <message>
      <source>yolox</source>
      <translation>yolox</translation>
    </message>
    <message>
      <source>yolox-decoded</source>
      <translation>yolox-decoded</translation>
    </message>
    <message>
      <source>{:,} birds counted, {:,} reviewed. Lowest score:</source>
      <translation>{:,} oiseaux comptés, {:,} vérifiés. Score minimal :</translation>
    </message>
    <message>
      <source>{:,} birds have a species. To do better, name those shown and run it again.</source>
      <translation>{:,} oiseaux ont une espèce. Pour faire mieux, nommez ceux qui sont affichés, puis relancez.</translation>
    </message>
    <message>
      <source>{:,} to {:,} of {:,}</source>
      <translation>{:,} à {:,} sur {:,}</translation>
    </message>
    <message>
      <source>{} (not validated)</source>
      <translation>{} (non validé)</translation>
    </message>
    <message>
      <source>{} already exists. Choose a new name.</source>
      <translation>{} existe déjà. Choisissez un nouveau nom.</translation>
    </message>
    <message>
      <source>{} already holds a result. Choose another file, or tick 'Overwrite' under the advanced parameters to replace that result.</source>
      <translation>{} contient déjà un résultat. Choisissez un autre fichier, ou cochez 'Écraser' dans les paramètres avancés pour remplacer ce résultat.</translation>
    </message>
    <message>
      <source>{} birds found in this view. The layer is temporary: 'Detect birds' searches it all and saves.</source>
      <translation>{} oiseaux trouvés dans cette vue. La couche est temporaire : 'Détecter les oiseaux' explore tout et enregistre.</translation>
    </message>
    <message>
      <source>{} birds found. This colony is a drawing: for your own imagery, choose 'Detect birds'.</source>
      <translation>{} oiseaux trouvés. Cette colonie est un dessin : pour vos propres images, choisissez 'Détecter les oiseaux'.</translation>
    </message>
    <message>
      <source>{} cannot run the engine ({}). Install Bird Detector's dependencies there, or clear 'Existing Python' and BIRD_DETECTOR_PYTHON to get a private engine.</source>
      <translation>{} ne peut pas exécuter le moteur ({}). Installez-y les dépendances de Bird Detector, ou videz 'Python existant' et BIRD_DETECTOR_PYTHON pour obtenir un moteur privé.</translation>
    </message>
    <message>
      <source>{} could not be changed, so the result was kept as {}. The cause: {}</source>
      <translation>{} n'a pas pu être modifié ; le résultat a donc été conservé sous {}. La cause : {}</translation>
    </message>
    <message>
      <source>{} could not be written. The cause: {}</source>
      <translation>{} n'a pas pu être écrit. La cause : {}</translation>
    </message>
    <message>
      <source>{} does not show the ground of these birds. Choose their imagery.</source>
      <translation>{} ne montre pas le terrain de ces oiseaux. Choisissez leur imagerie.</translation>
    </message>
    <message>
      <source>{} has no wheel of the installer, uv, for this computer. Add one, or use another source.</source>
      <translation>{} n'a aucun paquet de l'installateur, uv, pour cet ordinateur. Ajoutez-en un, ou utilisez une autre source.</translation>
    </message>
    <message>
      <source>{} holds a review: people have edited {:,} of its birds. Choose another file, or keep the review by choosing this one as 'Earlier review' in 'Detect birds'.</source>
      <translation>{} contient une vérification : {:,} de ses oiseaux ont été modifiés. Choisissez un autre fichier, ou conservez-la en choisissant celui-ci comme 'Vérification antérieure' dans 'Détecter les oiseaux'.</translation>
    </message>
    <message>
      <source>{} is not a GeoPackage that can be opened. Choose another file.</source>
      <translation>{} n'est pas un GeoPackage lisible. Choisissez un autre fichier.</translation>
    </message>
    <message>
      <source>{} is read-only. Choose another file.</source>
      <translation>{} est en lecture seule. Choisissez un autre fichier.</translation>
    </message>
    <message>
      <source>{} is read-only. Use another QGIS profile.</source>
      <translation>{} est en lecture seule. Utilisez un autre profil QGIS.</translation>
    </message>
    <message>
      <source>{} of {} plots are checked.</source>
      <translation>{} placettes sur {} sont contrôlées.</translation>
    </message>
    <message>
      <source>{}: a whole folder instead</source>
      <translation>{} : un dossier entier à la place</translation>
    </message>
    <message>
      <source>{}: more layers</source>
      <translation>{} : autres couches</translation>
    </message>
  </context>
</TS>
