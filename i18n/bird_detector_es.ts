<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="es" sourcelanguage="en">
  <!-- Machine-translated, and not yet checked by a native speaker. Corrections are welcome. -->
  <context>
    <name>BirdDetector</name>
    <message>
      <source>'birds' finds any bird and names none. 'west-african-seabirds' names terns, gulls, cormorants and pelicans. An ONNX file works too, and several models vote.</source>
      <translation>'birds' encuentra cualquier ave y no identifica ninguna. 'west-african-seabirds' identifica charranes, gaviotas, cormoranes y pelícanos. También sirve un archivo ONNX, y varios modelos votan.</translation>
    </message>
    <message>
      <source>'centres' is Bird Detector's own, and learns in minutes on a laptop. The others need a GPU and complete marking.</source>
      <translation>'centres' es la red propia de Bird Detector y aprende en minutos en un portátil. Las demás necesitan una GPU y un marcado completo.</translation>
    </message>
    <message>
      <source>'full' searches at full resolution. '2x2' resizes each quarter of the frame to the model.</source>
      <translation>'full' examina a resolución completa. '2x2' ajusta cada cuarto del fotograma al tamaño del modelo.</translation>
    </message>
    <message>
      <source>'install' also updates and repairs, and does only what is needed.</source>
      <translation>'install' también actualiza y repara, y solo hace lo necesario.</translation>
    </message>
    <message>
      <source>'sky' finds birds in flight. An ONNX file works too, and several models vote.</source>
      <translation>'sky' encuentra aves en vuelo. También sirve un archivo ONNX, y varios modelos votan.</translation>
    </message>
    <message>
      <source>'temporal' compares each frame with its neighbours, and finds the most. 'tiles' looks at one frame, and 'frame' at one frame made smaller. 'motion' needs no model, but a fixed camera and a calm sky.</source>
      <translation>'temporal' compara cada fotograma con sus vecinos y es el que más encuentra. 'tiles' mira un solo fotograma, y 'frame' un fotograma reducido. 'motion' no necesita modelo, pero sí una cámara fija y un cielo en calma.</translation>
    </message>
    <message>
      <source>'{}' is a web layer. Give the extent to search, such as the current map view.</source>
      <translation>'{}' es una capa web. Indique la extensión donde buscar, como la vista actual del mapa.</translation>
    </message>
    <message>
      <source>'{}' is empty. Choose a value for it.</source>
      <translation>'{}' está vacío. Elija un valor.</translation>
    </message>
    <message>
      <source>'{}' takes one value, and was given several.</source>
      <translation>'{}' admite un solo valor y recibió varios.</translation>
    </message>
    <message>
      <source>0 shows species as often as they occur, and 1 shows rare ones as often as common ones.</source>
      <translation>0 muestra las especies con su frecuencia real, y 1 muestra las raras tanto como las comunes.</translation>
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
      <translation>1 es la red publicada, a partir de ImageNet. Una más estrecha parte de cero. Si se deja vacío, se adapta al dispositivo.</translation>
    </message>
    <message>
      <source>2x2</source>
      <translation>2x2</translation>
    </message>
    <message>
      <source>95 % interval</source>
      <translation>Intervalo del 95 %</translation>
    </message>
    <message>
      <source>A GeoPackage holds the map of ground gained, kept and lost, and the tables. A CSV file holds the counts.</source>
      <translation>Un GeoPackage guarda el mapa del terreno ganado, conservado y perdido, y las tablas. Un archivo CSV guarda los conteos.</translation>
    </message>
    <message>
      <source>A bird whose species is less sure than this stays unidentified.</source>
      <translation>Un ave cuya especie sea menos segura que esto queda sin identificar.</translation>
    </message>
    <message>
      <source>A bundled model, or one that was trained from it. For video, 'birds' stands for 'sky'.</source>
      <translation>Un modelo incluido, o uno entrenado a partir de él. Para vídeo, 'birds' equivale a 'sky'.</translation>
    </message>
    <message>
      <source>A commit, tag or branch on Hugging Face. Left empty, it is the newest.</source>
      <translation>Un commit, etiqueta o rama de Hugging Face. Si se deja vacío, el más reciente.</translation>
    </message>
    <message>
      <source>A copy of the survey with the plots in it. Give the survey's own file to add them there.</source>
      <translation>Una copia del censo con las parcelas. Indique el propio archivo del censo para añadirlas allí.</translation>
    </message>
    <message>
      <source>A copy of the video with the birds marked.</source>
      <translation>Una copia del vídeo con las aves marcadas.</translation>
    </message>
    <message>
      <source>A detection is right if the boxes overlap (iou), if one's centre is in the other's box (centre), or if they are near (distance). 'auto' suits the labels.</source>
      <translation>Una detección es correcta si los recuadros se solapan (iou), si el centro de uno está en el otro (centro) o si están cerca (distancia). 'auto' se adapta a las etiquetas.</translation>
    </message>
    <message>
      <source>A folder for copies of the photos, with the birds counted in each drawn on it.</source>
      <translation>Una carpeta para copias de las fotos, con las aves contadas en cada una dibujadas encima.</translation>
    </message>
    <message>
      <source>A layer cannot be read. Add it to the project again.</source>
      <translation>No se puede leer una capa. Añádala de nuevo al proyecto.</translation>
    </message>
    <message>
      <source>A layer with a point or a box on each marked bird, or a reviewed survey. For plain images: COCO, Pascal VOC, YOLO, DeepForest CSV or .bbx files. For videos: tables of frame, xmin, ymin, xmax and ymax.</source>
      <translation>Una capa con un punto o un recuadro en cada ave marcada, o un censo revisado. Para imágenes simples: archivos COCO, Pascal VOC, YOLO, CSV de DeepForest o .bbx. Para vídeos: tablas con frame, xmin, ymin, xmax e ymax.</translation>
    </message>
    <message>
      <source>A layer with a point or a box on each true bird, or a reviewed survey. For images and videos: COCO, Pascal VOC, YOLO, CSV or .bbx files.</source>
      <translation>Una capa con un punto o un recuadro en cada ave real, o un censo revisado. Para imágenes y vídeos: archivos COCO, Pascal VOC, YOLO, CSV o .bbx.</translation>
    </message>
    <message>
      <source>A map layer of the direction and time of each bird. It needs the camera's position, direction and field of view.</source>
      <translation>Una capa con la dirección y la hora de cada ave. Necesita la posición, la dirección y el campo de visión de la cámara.</translation>
    </message>
    <message>
      <source>A page that any browser opens.</source>
      <translation>Una página que abre cualquier navegador.</translation>
    </message>
    <message>
      <source>A picture of the camera's view, painted black over what to ignore, such as rotors or trees.</source>
      <translation>Una imagen de la vista de la cámara, con lo que debe ignorarse pintado de negro, como rotores o árboles.</translation>
    </message>
    <message>
      <source>A picture of the ground to see the birds on.</source>
      <translation>Una imagen del terreno sobre la que ver las aves.</translation>
    </message>
    <message>
      <source>A raster of birds a square metre. Left empty, it goes beside the outlines.</source>
      <translation>Un ráster de aves por metro cuadrado. Si se deja vacío, va junto a los contornos.</translation>
    </message>
    <message>
      <source>A raster of the ground's heights. Left empty, they are found from the photos.</source>
      <translation>Un ráster de las alturas del terreno. Si se deja vacío, se deducen de las fotos.</translation>
    </message>
    <message>
      <source>A review is kept in a survey GeoPackage. Save a copy of this layer as one.</source>
      <translation>La revisión se guarda en un GeoPackage de censo. Guarde una copia de esta capa en ese formato.</translation>
    </message>
    <message>
      <source>A reviewed survey of the same imagery. Its confirmed, named, added and rejected birds are carried over.</source>
      <translation>Un censo revisado de las mismas imágenes. Se conservan sus aves confirmadas, identificadas, añadidas y rechazadas.</translation>
    </message>
    <message>
      <source>A row for each bird in each frame. The tracks and the birds an hour go beside it.</source>
      <translation>Una fila por ave en cada fotograma. Las trayectorias y las aves por hora van al lado.</translation>
    </message>
    <message>
      <source>A row for each bird's flight through the view.</source>
      <translation>Una fila por cada paso de un ave por la vista.</translation>
    </message>
    <message>
      <source>A row for each hour, with the time that was watched.</source>
      <translation>Una fila por hora, con el tiempo observado.</translation>
    </message>
    <message>
      <source>A species and its factor, such as Royal Tern=0.67. Without a factor, no pairs are reported.</source>
      <translation>Una especie y su factor, como Royal Tern=0.67. Sin factor, no se informan parejas.</translation>
    </message>
    <message>
      <source>A survey GeoPackage, any layer of birds, or the table of birds in images or videos.</source>
      <translation>Un GeoPackage de censo, cualquier capa de aves, o la tabla de aves de imágenes o vídeos.</translation>
    </message>
    <message>
      <source>A survey GeoPackage, or any layer with a point or a box for each bird.</source>
      <translation>Un GeoPackage de censo, o cualquier capa con un punto o un recuadro por ave.</translation>
    </message>
    <message>
      <source>A table with a row for each species, in each zone.</source>
      <translation>Una tabla con una fila por especie, en cada zona.</translation>
    </message>
    <message>
      <source>A table with each photo's name, latitude and longitude, and if known its height, yaw, pitch and roll.</source>
      <translation>Una tabla con el nombre, la latitud y la longitud de cada foto y, si se conocen, su altura, guiñada, cabeceo y alabeo.</translation>
    </message>
    <message>
      <source>A table with our names in the column 'field', and the agency's in the column 'name'.</source>
      <translation>Una tabla con nuestros nombres en la columna 'field' y los del organismo en la columna 'name'.</translation>
    </message>
    <message>
      <source>A table with the column 'species', and any of 'code', 'scientific_name', 'factor' and 'sensitive'. A species that it lists and that was not seen is reported as zero.</source>
      <translation>Una tabla con la columna 'species' y cualquiera de 'code', 'scientific_name', 'factor' y 'sensitive'. Una especie listada que no se vio se informa como cero.</translation>
    </message>
    <message>
      <source>A tile with this many boxes is searched again in parts. Left empty, it is found from the model.</source>
      <translation>Una tesela con tantos recuadros se examina de nuevo por partes. Si se deja vacío, se deduce del modelo.</translation>
    </message>
    <message>
      <source>A web layer needs one: that part of it is saved beside the result.</source>
      <translation>Una capa web la necesita: esa parte se guarda junto al resultado.</translation>
    </message>
    <message>
      <source>Accuracy</source>
      <translation>Exactitud</translation>
    </message>
    <message>
      <source>Accuracy and limits…</source>
      <translation>Exactitud y límites…</translation>
    </message>
    <message>
      <source>Action</source>
      <translation>Acción</translation>
    </message>
    <message>
      <source>Add a bird</source>
      <translation>Añadir un ave</translation>
    </message>
    <message>
      <source>Add a model: several models vote on each bird</source>
      <translation>Añadir un modelo: varios modelos votan sobre cada ave</translation>
    </message>
    <message>
      <source>Add birds: click on the map where one was missed. A drag is a lasso here too.</source>
      <translation>Añadir aves: haga clic en el mapa donde falte una. Arrastrar también traza un lazo.</translation>
    </message>
    <message>
      <source>Add rows for all birds together, and for the whole survey.</source>
      <translation>Añade filas para todas las aves juntas y para todo el censo.</translation>
    </message>
    <message>
      <source>Add totals</source>
      <translation>Añadir totales</translation>
    </message>
    <message>
      <source>Adds Dask, to share a run among computers.</source>
      <translation>Añade Dask, para repartir el trabajo entre equipos.</translation>
    </message>
    <message>
      <source>Adds PyTorch: about 3 GB on Linux, and 300 MB elsewhere.</source>
      <translation>Añade PyTorch: unos 3 GB en Linux y 300 MB en otros sistemas.</translation>
    </message>
    <message>
      <source>Advanced</source>
      <translation>Avanzado</translation>
    </message>
    <message>
      <source>After</source>
      <translation>Después</translation>
    </message>
    <message>
      <source>Agency files</source>
      <translation>Archivos para el organismo</translation>
    </message>
    <message>
      <source>Agency's field names</source>
      <translation>Nombres de campo del organismo</translation>
    </message>
    <message>
      <source>All birds</source>
      <translation>Todas las aves</translation>
    </message>
    <message>
      <source>All correct now (Space)</source>
      <translation>Todo correcto (Espacio)</translation>
    </message>
    <message>
      <source>All files</source>
      <translation>Todos los archivos</translation>
    </message>
    <message>
      <source>All species lists</source>
      <translation>Todas las listas de especies</translation>
    </message>
    <message>
      <source>Also write the labelled tiles here, for other programs.</source>
      <translation>Escribe también aquí las teselas etiquetadas, para otros programas.</translation>
    </message>
    <message>
      <source>An ONNX file, torchvision or DeepForest weights, or a name on Hugging Face such as weecology/deepforest-bird.</source>
      <translation>Un archivo ONNX, pesos de torchvision o DeepForest, o un nombre de Hugging Face como weecology/deepforest-bird.</translation>
    </message>
    <message>
      <source>Annotated photos</source>
      <translation>Fotos anotadas</translation>
    </message>
    <message>
      <source>Annotated video</source>
      <translation>Vídeo anotado</translation>
    </message>
    <message>
      <source>Another model file…</source>
      <translation>Otro archivo de modelo…</translation>
    </message>
    <message>
      <source>Any bird</source>
      <translation>Cualquier ave</translation>
    </message>
    <message>
      <source>Any species</source>
      <translation>Cualquier especie</translation>
    </message>
    <message>
      <source>Apply</source>
      <translation>Aplicar</translation>
    </message>
    <message>
      <source>Area of interest</source>
      <translation>Área de interés</translation>
    </message>
    <message>
      <source>Average precision</source>
      <translation>Precisión media</translation>
    </message>
    <message>
      <source>BGR</source>
      <translation>BGR</translation>
    </message>
    <message>
      <source>Band numbers, such as 3,2,1. Left empty, the file's own description is followed.</source>
      <translation>Números de banda, como 3,2,1. Si se deja vacío, se sigue la descripción del archivo.</translation>
    </message>
    <message>
      <source>Batch size</source>
      <translation>Tamaño del lote</translation>
    </message>
    <message>
      <source>Bearings</source>
      <translation>Acimuts</translation>
    </message>
    <message>
      <source>Before</source>
      <translation>Antes</translation>
    </message>
    <message>
      <source>Best threshold</source>
      <translation>Mejor umbral</translation>
    </message>
    <message>
      <source>Bird Detector finds birds with an engine that runs beside QGIS. It is downloaded once: about 300 MB of open-source packages from PyPI, and Python itself if needed.

It goes into a private folder of your QGIS profile. It needs no administrator rights, and changes nothing in QGIS. Your imagery never leaves your computer.</source>
      <translation>Bird Detector encuentra aves con un motor que funciona junto a QGIS. Se descarga una sola vez: unos 300 MB de paquetes de código abierto de PyPI, y el propio Python si hace falta.

Se instala en una carpeta privada de su perfil de QGIS. No necesita permisos de administrador y no cambia nada en QGIS. Sus imágenes nunca salen de su equipo.</translation>
    </message>
    <message>
      <source>Bird Detector's engine is damaged and needs a repair.</source>
      <translation>El motor de Bird Detector está dañado y necesita una reparación.</translation>
    </message>
    <message>
      <source>Bird Detector's engine is not installed yet.</source>
      <translation>El motor de Bird Detector aún no está instalado.</translation>
    </message>
    <message>
      <source>Bird Detector's engine needs an update for this version of the plugin.</source>
      <translation>El motor de Bird Detector necesita una actualización para esta versión del complemento.</translation>
    </message>
    <message>
      <source>Bird length</source>
      <translation>Longitud del ave</translation>
    </message>
    <message>
      <source>Bird length (pixels)</source>
      <translation>Longitud del ave (píxeles)</translation>
    </message>
    <message>
      <source>Birds</source>
      <translation>Aves</translation>
    </message>
    <message>
      <source>Birds an hour</source>
      <translation>Aves por hora</translation>
    </message>
    <message>
      <source>Birds in colonies</source>
      <translation>Aves en colonias</translation>
    </message>
    <message>
      <source>Birds in flight</source>
      <translation>Aves en vuelo</translation>
    </message>
    <message>
      <source>Birds in the plots</source>
      <translation>Aves en las parcelas</translation>
    </message>
    <message>
      <source>Birds in the sample</source>
      <translation>Aves del ejemplo</translation>
    </message>
    <message>
      <source>Birds in the view</source>
      <translation>Aves de la vista</translation>
    </message>
    <message>
      <source>Birds of one species this near each other are in one colony. Left empty, it follows their spacing.</source>
      <translation>Las aves de una especie así de próximas están en una misma colonia. Si se deja vacío, depende de su espaciado.</translation>
    </message>
    <message>
      <source>Birds to check (%)</source>
      <translation>Aves que comprobar (%)</translation>
    </message>
    <message>
      <source>Camera</source>
      <translation>Cámara</translation>
    </message>
    <message>
      <source>Camera direction</source>
      <translation>Dirección de la cámara</translation>
    </message>
    <message>
      <source>Camera latitude</source>
      <translation>Latitud de la cámara</translation>
    </message>
    <message>
      <source>Camera longitude</source>
      <translation>Longitud de la cámara</translation>
    </message>
    <message>
      <source>Camera pitch, in degrees</source>
      <translation>Cabeceo de la cámara, en grados</translation>
    </message>
    <message>
      <source>Camera tilt</source>
      <translation>Inclinación de la cámara</translation>
    </message>
    <message>
      <source>Cancel</source>
      <translation>Cancelar</translation>
    </message>
    <message>
      <source>Cancelled. Nothing was changed.</source>
      <translation>Cancelado. No se ha cambiado nada.</translation>
    </message>
    <message>
      <source>Change</source>
      <translation>Cambio</translation>
    </message>
    <message>
      <source>Change in birds</source>
      <translation>Cambio en el número de aves</translation>
    </message>
    <message>
      <source>Change the lowest score</source>
      <translation>Cambiar la puntuación mínima</translation>
    </message>
    <message>
      <source>Channel order</source>
      <translation>Orden de los canales</translation>
    </message>
    <message>
      <source>Check a sample of small plots by eye, to correct the count and give it an interval.</source>
      <translation>Compruebe a ojo una muestra de parcelas pequeñas, para corregir el conteo y darle un intervalo.</translation>
    </message>
    <message>
      <source>Check the engine</source>
      <translation>Comprobar el motor</translation>
    </message>
    <message>
      <source>Checked</source>
      <translation>Comprobada</translation>
    </message>
    <message>
      <source>Choose Plugins &gt; Bird Detector &gt; Set up the engine, or run the algorithm birddetector:setup.</source>
      <translation>Elija Complementos &gt; Bird Detector &gt; Configurar el motor, o ejecute el algoritmo birddetector:setup.</translation>
    </message>
    <message>
      <source>Choose a layer of birds</source>
      <translation>Elija una capa de aves</translation>
    </message>
    <message>
      <source>Choose a model</source>
      <translation>Elegir un modelo</translation>
    </message>
    <message>
      <source>Class names</source>
      <translation>Nombres de las clases</translation>
    </message>
    <message>
      <source>Classifier</source>
      <translation>Clasificador</translation>
    </message>
    <message>
      <source>Clear the filter</source>
      <translation>Quitar el filtro</translation>
    </message>
    <message>
      <source>Colonies</source>
      <translation>Colonias</translation>
    </message>
    <message>
      <source>Colour the layer by species</source>
      <translation>Colorear la capa por especie</translation>
    </message>
    <message>
      <source>Compare detected birds with labelled ones.

It tells how many birds were found, missed and falsely reported, by species and size, and which threshold is best. Only areas in which every bird is labelled are scored. Use labels that the model was not trained on.</source>
      <translation>Compara las aves detectadas con las etiquetadas.

Indica cuántas aves se encontraron, se omitieron y se señalaron por error, por especie y tamaño, y cuál es el mejor umbral. Solo se evalúan las áreas en las que todas las aves están etiquetadas. Use etiquetas con las que no se haya entrenado el modelo.</translation>
    </message>
    <message>
      <source>Compare surveys</source>
      <translation>Comparar censos</translation>
    </message>
    <message>
      <source>Compare surveys by species and zone, only where all of them saw the ground.

The change has an interval where both surveys have checked plots. With three or more dates, the first is compared with the last, and a trend covers them all.</source>
      <translation>Compara censos por especie y zona, solo donde todos vieron el terreno.

El cambio tiene un intervalo si ambos censos tienen parcelas comprobadas. Con tres o más fechas, se compara la primera con la última y una tendencia las abarca todas.</translation>
    </message>
    <message>
      <source>Complete areas</source>
      <translation>Áreas completas</translation>
    </message>
    <message>
      <source>Confirm (Enter)</source>
      <translation>Confirmar (Intro)</translation>
    </message>
    <message>
      <source>Confirm birds</source>
      <translation>Confirmar aves</translation>
    </message>
    <message>
      <source>Confirms every bird in the plot, saves your edits, and goes to the next plot.</source>
      <translation>Confirma todas las aves de la parcela, guarda sus cambios y pasa a la siguiente.</translation>
    </message>
    <message>
      <source>Corrected</source>
      <translation>Corregido</translation>
    </message>
    <message>
      <source>Corrected by {} checked plots. 'More plots' would narrow an interval to ± {} %.</source>
      <translation>Corregido con {} parcelas comprobadas. 'Más parcelas' reduciría un intervalo a ± {} %.</translation>
    </message>
    <message>
      <source>Corrected total</source>
      <translation>Total corregido</translation>
    </message>
    <message>
      <source>Count</source>
      <translation>Contar</translation>
    </message>
    <message>
      <source>Count a whole flight from its raw photos, each bird once.

No orthomosaic is needed. The photos are placed by their GPS tags and lined up by what they show, and each piece of ground is searched in one photo. Photos that cannot be placed are listed with the reason.</source>
      <translation>Cuenta un vuelo entero a partir de sus fotos originales, cada ave una sola vez.

No hace falta ortomosaico. Las fotos se sitúan por sus etiquetas GPS y se alinean por lo que muestran, y cada porción de terreno se examina en una sola foto. Las fotos que no pueden situarse se enumeran con el motivo.</translation>
    </message>
    <message>
      <source>Count birds</source>
      <translation>Contar aves</translation>
    </message>
    <message>
      <source>Count birds by species and zone, with densities.

Rejected birds are left out. If sample plots have been checked, each count also gets a corrected total and a 95 % interval. Otherwise it is marked 'uncorrected'.</source>
      <translation>Cuenta las aves por especie y zona, con densidades.

Se excluyen las aves rechazadas. Si se han comprobado parcelas de muestreo, cada conteo recibe además un total corregido y un intervalo del 95 %. Si no, se marca como 'uncorrected'.</translation>
    </message>
    <message>
      <source>Count detections from this score up. Left empty, all the detected birds count.</source>
      <translation>Cuenta las detecciones a partir de esta puntuación. Si se deja vacío, cuentan todas las aves detectadas.</translation>
    </message>
    <message>
      <source>Count detections from this score up. Left empty, it is the model's own threshold.</source>
      <translation>Cuenta las detecciones a partir de esta puntuación. Si se deja vacío, se usa el umbral del modelo.</translation>
    </message>
    <message>
      <source>Count the birds from this score up. Birds that you have reviewed stay as they are.</source>
      <translation>Cuenta las aves a partir de esta puntuación. Las que usted ha revisado no cambian.</translation>
    </message>
    <message>
      <source>Counts</source>
      <translation>Conteos</translation>
    </message>
    <message>
      <source>Counts by species, as JSON</source>
      <translation>Conteos por especie, en JSON</translation>
    </message>
    <message>
      <source>Credits</source>
      <translation>Créditos</translation>
    </message>
    <message>
      <source>Cross-validated accuracy</source>
      <translation>Exactitud por validación cruzada</translation>
    </message>
    <message>
      <source>Cross-validated accuracy on your labels: {:.0%}.</source>
      <translation>Exactitud por validación cruzada con sus etiquetas: {:.0%}.</translation>
    </message>
    <message>
      <source>Dask scheduler</source>
      <translation>Planificador de Dask</translation>
    </message>
    <message>
      <source>Date</source>
      <translation>Fecha</translation>
    </message>
    <message>
      <source>DeepForest's Everglades wading birds</source>
      <translation>Aves zancudas de los Everglades, de DeepForest</translation>
    </message>
    <message>
      <source>DeepForest's general bird detector</source>
      <translation>Detector general de aves de DeepForest</translation>
    </message>
    <message>
      <source>Density</source>
      <translation>Densidad</translation>
    </message>
    <message>
      <source>Density cell, in metres</source>
      <translation>Celda de densidad, en metros</translation>
    </message>
    <message>
      <source>Detect</source>
      <translation>Detectar</translation>
    </message>
    <message>
      <source>Detect again on ever coarser copies of the imagery, to show how high the drone can fly.</source>
      <translation>Detecta de nuevo en copias cada vez más gruesas de las imágenes, para mostrar a qué altura puede volar el dron.</translation>
    </message>
    <message>
      <source>Detect birds</source>
      <translation>Detectar aves</translation>
    </message>
    <message>
      <source>Detect birds in drone photos</source>
      <translation>Detectar aves en fotos de dron</translation>
    </message>
    <message>
      <source>Detect birds in the current view</source>
      <translation>Detectar aves en la vista actual</translation>
    </message>
    <message>
      <source>Detect birds in video</source>
      <translation>Detectar aves en vídeo</translation>
    </message>
    <message>
      <source>Detected birds</source>
      <translation>Aves detectadas</translation>
    </message>
    <message>
      <source>Detections</source>
      <translation>Detecciones</translation>
    </message>
    <message>
      <source>Device</source>
      <translation>Dispositivo</translation>
    </message>
    <message>
      <source>Device that ran the model</source>
      <translation>Dispositivo que ejecutó el modelo</translation>
    </message>
    <message>
      <source>Downloading and installing the engine</source>
      <translation>Descargando e instalando el motor</translation>
    </message>
    <message>
      <source>Draft labels</source>
      <translation>Borrador de etiquetas</translation>
    </message>
    <message>
      <source>Draw new plots</source>
      <translation>Sortear nuevas parcelas</translation>
    </message>
    <message>
      <source>Draw plots</source>
      <translation>Sortear parcelas</translation>
    </message>
    <message>
      <source>Draw plots to check by eye, so that counts can be corrected.

Plots fall mostly where birds were detected, but all surveyed ground has a chance. Name the species first. Then check the plots in the review panel, and count the birds.</source>
      <translation>Sortea parcelas para comprobarlas a ojo y poder corregir los conteos.

Las parcelas caen sobre todo donde se detectaron aves, pero todo el terreno censado tiene alguna probabilidad. Identifique primero las especies. Después compruebe las parcelas en el panel de revisión y cuente las aves.</translation>
    </message>
    <message>
      <source>Draw sample plots</source>
      <translation>Sortear parcelas de muestreo</translation>
    </message>
    <message>
      <source>Drawing a simulated colony</source>
      <translation>Dibujando una colonia simulada</translation>
    </message>
    <message>
      <source>Duplicate overlap</source>
      <translation>Solape de duplicados</translation>
    </message>
    <message>
      <source>Duration</source>
      <translation>Duración</translation>
    </message>
    <message>
      <source>Each bird, with how it fared in the field 'result'.</source>
      <translation>Cada ave, con su resultado en el campo 'result'.</translation>
    </message>
    <message>
      <source>Each page shows birds that look alike. Name some on each, and run it again.</source>
      <translation>Cada página muestra aves parecidas. Identifique algunas en cada una y ejecútelo de nuevo.</translation>
    </message>
    <message>
      <source>Each photo's count, and how it was placed or why it was left out. A GeoPackage holds this too.</source>
      <translation>El conteo de cada foto, y cómo se situó o por qué se descartó. Un GeoPackage también lo contiene.</translation>
    </message>
    <message>
      <source>Earlier review</source>
      <translation>Revisión anterior</translation>
    </message>
    <message>
      <source>End after this many steps, for a run that can be repeated exactly.</source>
      <translation>Termina tras este número de pasos, para una ejecución que pueda repetirse con exactitud.</translation>
    </message>
    <message>
      <source>Existing Python</source>
      <translation>Python existente</translation>
    </message>
    <message>
      <source>Export for an agency</source>
      <translation>Exportar para un organismo</translation>
    </message>
    <message>
      <source>Extent of a web layer</source>
      <translation>Extensión de una capa web</translation>
    </message>
    <message>
      <source>F1</source>
      <translation>F1</translation>
    </message>
    <message>
      <source>False alarm</source>
      <translation>Falsa alarma</translation>
    </message>
    <message>
      <source>Fetching the installer</source>
      <translation>Obteniendo el instalador</translation>
    </message>
    <message>
      <source>Fewer are quicker, and 5 is enough. Left empty, all are searched.</source>
      <translation>Con menos es más rápido, y 5 bastan. Si se deja vacío, se examinan todos.</translation>
    </message>
    <message>
      <source>Fewer birds than this make no colony.</source>
      <translation>Con menos aves no hay colonia.</translation>
    </message>
    <message>
      <source>Fewest labels for a species</source>
      <translation>Mínimo de etiquetas por especie</translation>
    </message>
    <message>
      <source>Field of view</source>
      <translation>Campo de visión</translation>
    </message>
    <message>
      <source>Find and count the birds of an orthomosaic.

The result has one feature a bird, with its species and a score from 0 to 1. Birds should be at least 6 pixels long. The default model finds any bird and calls it 'Unidentified bird'; a regional model names species.</source>
      <translation>Encuentra y cuenta las aves de un ortomosaico.

El resultado tiene un objeto por ave, con su especie y una puntuación de 0 a 1. Las aves deben medir al menos 6 píxeles. El modelo predeterminado encuentra cualquier ave y la llama 'Ave sin identificar'; un modelo regional identifica especies.</translation>
    </message>
    <message>
      <source>Find and track birds in flight, in videos or a live stream.

Results are written as they come. Stopping the watch of a stream keeps what was found. A bird that leaves the view and returns is counted again.</source>
      <translation>Encuentra y sigue aves en vuelo, en vídeos o en una transmisión en directo.

Los resultados se escriben a medida que llegan. Al detener la observación de una transmisión se conserva lo encontrado. Un ave que sale de la vista y vuelve se cuenta de nuevo.</translation>
    </message>
    <message>
      <source>Finds and names the wading birds of Florida's Everglades. It is downloaded on first use, which needs the training tools. It is slow without a GPU.</source>
      <translation>Encuentra e identifica las aves zancudas de los Everglades de Florida. Se descarga en el primer uso, lo que requiere las herramientas de entrenamiento. Es lento sin GPU.</translation>
    </message>
    <message>
      <source>Finds birds in drone and aircraft imagery, and names none. It is downloaded on first use, which needs the training tools. It is slow without a GPU.</source>
      <translation>Encuentra aves en imágenes de dron y de avión, y no identifica ninguna. Se descarga en el primer uso, lo que requiere las herramientas de entrenamiento. Es lento sin GPU.</translation>
    </message>
    <message>
      <source>Finds birds in flight in video, from 2 to about 50 px across. It is for the video tool, not for maps.</source>
      <translation>Encuentra aves en vuelo en vídeo, de 2 a unos 50 px de ancho. Es para la herramienta de vídeo, no para mapas.</translation>
    </message>
    <message>
      <source>Finds birds seen from above, on ground, on water and in trees. It does not name them.</source>
      <translation>Encuentra aves vistas desde arriba, en el suelo, en el agua y en los árboles. No las identifica.</translation>
    </message>
    <message>
      <source>First select a layer of birds, with a 'species' field.</source>
      <translation>Seleccione primero una capa de aves con un campo 'species'.</translation>
    </message>
    <message>
      <source>Flight log</source>
      <translation>Registro de vuelo</translation>
    </message>
    <message>
      <source>Focal length, in mm</source>
      <translation>Distancia focal, en mm</translation>
    </message>
    <message>
      <source>Folder for the tiles</source>
      <translation>Carpeta para las teselas</translation>
    </message>
    <message>
      <source>Folder of photos</source>
      <translation>Carpeta de fotos</translation>
    </message>
    <message>
      <source>Folder of wheels</source>
      <translation>Carpeta de paquetes (wheels)</translation>
    </message>
    <message>
      <source>Folds</source>
      <translation>Pliegues</translation>
    </message>
    <message>
      <source>Frame rate</source>
      <translation>Frecuencia de fotogramas</translation>
    </message>
    <message>
      <source>Frames to search a second</source>
      <translation>Fotogramas que examinar por segundo</translation>
    </message>
    <message>
      <source>From an orthomosaic to its birds, their colonies, the report and the zip for an agency, in one run.</source>
      <translation>De un ortomosaico a sus aves, sus colonias, el informe y el zip para un organismo, en una sola ejecución.</translation>
    </message>
    <message>
      <source>From score {:.2f}: {:,} birds ({:+,})</source>
      <translation>Desde la puntuación {:.2f}: {:,} aves ({:+,})</translation>
    </message>
    <message>
      <source>Gained</source>
      <translation>Ganado</translation>
    </message>
    <message>
      <source>Geometry</source>
      <translation>Geometría</translation>
    </message>
    <message>
      <source>Greatest distance</source>
      <translation>Distancia máxima</translation>
    </message>
    <message>
      <source>Grid for sensitive species, in metres</source>
      <translation>Cuadrícula para especies sensibles, en metros</translation>
    </message>
    <message>
      <source>Ground searched</source>
      <translation>Terreno examinado</translation>
    </message>
    <message>
      <source>Group {} of {}: {:,} birds</source>
      <translation>Grupo {} de {}: {:,} aves</translation>
    </message>
    <message>
      <source>Groups of look-alikes</source>
      <translation>Grupos de aves parecidas</translation>
    </message>
    <message>
      <source>Help</source>
      <translation>Ayuda</translation>
    </message>
    <message>
      <source>Hit</source>
      <translation>Acierto</translation>
    </message>
    <message>
      <source>Hits, misses and false alarms</source>
      <translation>Aciertos, omisiones y falsas alarmas</translation>
    </message>
    <message>
      <source>How an ONNX model gives its boxes. Choose one if 'auto' cannot tell.</source>
      <translation>Cómo entrega sus recuadros un modelo ONNX. Elija uno si 'auto' no lo distingue.</translation>
    </message>
    <message>
      <source>How each bird is drawn.</source>
      <translation>Cómo se dibuja cada ave.</translation>
    </message>
    <message>
      <source>How far from its label a detection may be, such as 20cm on a map or 10px in images.</source>
      <translation>A qué distancia de su etiqueta puede estar una detección, como 20cm en un mapa o 10px en imágenes.</translation>
    </message>
    <message>
      <source>How far the take-off point lies above the birds' ground, as on a cliff. Negative if it lies below.</source>
      <translation>A qué altura está el punto de despegue sobre el terreno de las aves, como en un acantilado. Negativa si está por debajo.</translation>
    </message>
    <message>
      <source>How their labels are written.</source>
      <translation>Cómo se escriben sus etiquetas.</translation>
    </message>
    <message>
      <source>Ignore the ground</source>
      <translation>Ignorar el suelo</translation>
    </message>
    <message>
      <source>Imagery</source>
      <translation>Imágenes</translation>
    </message>
    <message>
      <source>Images and frames without labels</source>
      <translation>Imágenes y fotogramas sin etiquetas</translation>
    </message>
    <message>
      <source>Import a model</source>
      <translation>Importar un modelo</translation>
    </message>
    <message>
      <source>In brackets: the birds that you have named so. A right click frees the key.</source>
      <translation>Entre paréntesis: las aves que usted ha identificado así. Un clic derecho libera la tecla.</translation>
    </message>
    <message>
      <source>In degrees above the horizon.</source>
      <translation>En grados sobre el horizonte.</translation>
    </message>
    <message>
      <source>In degrees clockwise from true north.</source>
      <translation>En grados, en sentido horario desde el norte geográfico.</translation>
    </message>
    <message>
      <source>In degrees, from the left edge to the right.</source>
      <translation>En grados, del borde izquierdo al derecho.</translation>
    </message>
    <message>
      <source>In degrees, negative in the south.</source>
      <translation>En grados, negativa al sur.</translation>
    </message>
    <message>
      <source>In degrees, negative in the west.</source>
      <translation>En grados, negativa al oeste.</translation>
    </message>
    <message>
      <source>In the map view</source>
      <translation>En la vista del mapa</translation>
    </message>
    <message>
      <source>Install</source>
      <translation>Instalar</translation>
    </message>
    <message>
      <source>Install nothing, and run the engine with this interpreter, which has its packages.</source>
      <translation>No instala nada y ejecuta el motor con este intérprete, que ya tiene sus paquetes.</translation>
    </message>
    <message>
      <source>Install with no internet, from packages that were downloaded on another computer.</source>
      <translation>Instala sin internet, desde paquetes descargados en otro equipo.</translation>
    </message>
    <message>
      <source>Install, update, repair, test or remove the engine.</source>
      <translation>Instala, actualiza, repara, prueba o elimina el motor.</translation>
    </message>
    <message>
      <source>It decides the splits and the crops.</source>
      <translation>Determina las particiones y los recortes.</translation>
    </message>
    <message>
      <source>It passed its test on this device: {}, at {:.0f} megapixels a second.</source>
      <translation>Superó la prueba en este dispositivo: {}, a {:.0f} megapíxeles por segundo.</translation>
    </message>
    <message>
      <source>It was edited during the run.</source>
      <translation>Se editó durante la ejecución.</translation>
    </message>
    <message>
      <source>Its focal length, sensor width and photo width, such as 8.8mm 13.2mm 5472px. Left empty, the flight plan shows three common drones.</source>
      <translation>Su distancia focal, ancho del sensor y ancho de la foto, como 8.8mm 13.2mm 5472px. Si se deja vacío, el plan de vuelo muestra tres drones comunes.</translation>
    </message>
    <message>
      <source>Its subfolders are searched too.</source>
      <translation>También se examinan sus subcarpetas.</translation>
    </message>
    <message>
      <source>Judge each bird by its looks alone, and not by its ground or neighbours. Try it where species mix.</source>
      <translation>Juzga cada ave solo por su aspecto, y no por su suelo ni sus vecinas. Pruébelo donde se mezclan especies.</translation>
    </message>
    <message>
      <source>Keep the survey's plots, and add this many.</source>
      <translation>Conserva las parcelas del censo y añade este número.</translation>
    </message>
    <message>
      <source>Kept</source>
      <translation>Conservado</translation>
    </message>
    <message>
      <source>Labels</source>
      <translation>Etiquetas</translation>
    </message>
    <message>
      <source>Largest area</source>
      <translation>Área máxima</translation>
    </message>
    <message>
      <source>Largest gap, in metres</source>
      <translation>Separación máxima, en metros</translation>
    </message>
    <message>
      <source>Largest plot (m)</source>
      <translation>Parcela más grande (m)</translation>
    </message>
    <message>
      <source>Lasso: drag around birds on the map to select them.</source>
      <translation>Lazo: rodee aves en el mapa para seleccionarlas.</translation>
    </message>
    <message>
      <source>Layers or files to use together with the one chosen above.</source>
      <translation>Capas o archivos que usar junto con el elegido arriba.</translation>
    </message>
    <message>
      <source>Layout</source>
      <translation>Formato de salida</translation>
    </message>
    <message>
      <source>Learn</source>
      <translation>Aprender</translation>
    </message>
    <message>
      <source>Learning rate</source>
      <translation>Tasa de aprendizaje</translation>
    </message>
    <message>
      <source>Least overlap</source>
      <translation>Solape mínimo</translation>
    </message>
    <message>
      <source>Left empty, it is 5. More birds and more species gain from more.</source>
      <translation>Si se deja vacío, 5. Con más aves y más especies conviene más.</translation>
    </message>
    <message>
      <source>Left empty, it is the finest that the layer has, or else 2 cm.</source>
      <translation>Si se deja vacío, el más fino de la capa o, en su defecto, 2 cm.</translation>
    </message>
    <message>
      <source>Left empty, it suits the network.</source>
      <translation>Si se deja vacío, se adapta a la red.</translation>
    </message>
    <message>
      <source>Less</source>
      <translation>Menos</translation>
    </message>
    <message>
      <source>Licence</source>
      <translation>Licencia</translation>
    </message>
    <message>
      <source>Limits</source>
      <translation>Límites</translation>
    </message>
    <message>
      <source>Locate</source>
      <translation>Localizar</translation>
    </message>
    <message>
      <source>Log</source>
      <translation>Registro</translation>
    </message>
    <message>
      <source>Look-alike groups</source>
      <translation>Grupos de aves parecidas</translation>
    </message>
    <message>
      <source>Lost</source>
      <translation>Perdido</translation>
    </message>
    <message>
      <source>Lower end of the 95 % interval</source>
      <translation>Límite inferior del intervalo del 95 %</translation>
    </message>
    <message>
      <source>Lowest confidence</source>
      <translation>Confianza mínima</translation>
    </message>
    <message>
      <source>Lowest score</source>
      <translation>Puntuación mínima</translation>
    </message>
    <message>
      <source>Make a detector from elsewhere ready for use.

It gives an ONNX file a card with its layout, classes and pixel size, or changes the card that it has. It also converts torchvision and DeepForest weights, which needs the training tools. No code in a file is ever run.</source>
      <translation>Prepara para su uso un detector de otra procedencia.

Da a un archivo ONNX una ficha con su formato de salida, sus clases y su tamaño de píxel, o cambia la que tiene. También convierte pesos de torchvision y DeepForest, lo que requiere las herramientas de entrenamiento. Nunca se ejecuta código de un archivo.</translation>
    </message>
    <message>
      <source>Map and report</source>
      <translation>Mapas e informes</translation>
    </message>
    <message>
      <source>Map colonies</source>
      <translation>Cartografiar colonias</translation>
    </message>
    <message>
      <source>Marking</source>
      <translation>Marcado</translation>
    </message>
    <message>
      <source>Mask</source>
      <translation>Máscara</translation>
    </message>
    <message>
      <source>Matching</source>
      <translation>Emparejamiento</translation>
    </message>
    <message>
      <source>Measure accuracy</source>
      <translation>Medir la exactitud</translation>
    </message>
    <message>
      <source>Megapixels a second</source>
      <translation>Megapíxeles por segundo</translation>
    </message>
    <message>
      <source>Method</source>
      <translation>Método</translation>
    </message>
    <message>
      <source>Minutes of training</source>
      <translation>Minutos de entrenamiento</translation>
    </message>
    <message>
      <source>Miss</source>
      <translation>Omisión</translation>
    </message>
    <message>
      <source>Model</source>
      <translation>Modelo</translation>
    </message>
    <message>
      <source>Model for the flight plan</source>
      <translation>Modelo para el plan de vuelo</translation>
    </message>
    <message>
      <source>Model or weights</source>
      <translation>Modelo o pesos</translation>
    </message>
    <message>
      <source>More plots</source>
      <translation>Más parcelas</translation>
    </message>
    <message>
      <source>Most boxes in a tile</source>
      <translation>Máximo de recuadros por tesela</translation>
    </message>
    <message>
      <source>Name about 20 birds of each species, and reject a few that are not birds.</source>
      <translation>Identifique unas 20 aves de cada especie y rechace algunas que no sean aves.</translation>
    </message>
    <message>
      <source>Name birds</source>
      <translation>Identificar aves</translation>
    </message>
    <message>
      <source>Name every bird from about 20 examples of each species.

Rejected birds teach it what is not a bird. It never changes a name that a person gave. The field 'label_next' ranks the birds most worth labelling next, and 'look_alike' groups similar birds, even with no labels at all.</source>
      <translation>Identifica todas las aves a partir de unos 20 ejemplos de cada especie.

Las aves rechazadas le enseñan qué no es un ave. Nunca cambia un nombre dado por una persona. El campo 'label_next' ordena las aves que más conviene etiquetar, y 'look_alike' agrupa aves parecidas, incluso sin ninguna etiqueta.</translation>
    </message>
    <message>
      <source>Name species from a few labels</source>
      <translation>Identificar especies con pocas etiquetas</translation>
    </message>
    <message>
      <source>Name the birds with a classifier that was saved from the labels of an earlier survey.</source>
      <translation>Identifica las aves con un clasificador guardado a partir de las etiquetas de un censo anterior.</translation>
    </message>
    <message>
      <source>Name the rest</source>
      <translation>Identificar el resto</translation>
    </message>
    <message>
      <source>Named birds</source>
      <translation>Aves identificadas</translation>
    </message>
    <message>
      <source>Names</source>
      <translation>Identifica</translation>
    </message>
    <message>
      <source>Names Royal and Caspian Terns, gulls, Great Cormorants and Great White Pelicans in colonies.</source>
      <translation>Identifica charranes reales, pagazas piquirrojas, gaviotas, cormoranes grandes y pelícanos comunes en colonias.</translation>
    </message>
    <message>
      <source>Network</source>
      <translation>Red</translation>
    </message>
    <message>
      <source>Next page</source>
      <translation>Página siguiente</translation>
    </message>
    <message>
      <source>Next plot</source>
      <translation>Parcela siguiente</translation>
    </message>
    <message>
      <source>No birds match these filters.</source>
      <translation>Ninguna ave cumple estos filtros.</translation>
    </message>
    <message>
      <source>No birds to show. 'Name the rest', under Species, sorts the birds anew.</source>
      <translation>No hay aves que mostrar. 'Identificar el resto', en Especies, las ordena de nuevo.</translation>
    </message>
    <message>
      <source>No birds were detected here. Look over the map.</source>
      <translation>Aquí no se detectaron aves. Examine el mapa.</translation>
    </message>
    <message>
      <source>No zones</source>
      <translation>Sin zonas</translation>
    </message>
    <message>
      <source>Not compared</source>
      <translation>No comparado</translation>
    </message>
    <message>
      <source>Not reviewed, doubtful first</source>
      <translation>Sin revisar, primero las dudosas</translation>
    </message>
    <message>
      <source>Not surveyed</source>
      <translation>No censado</translation>
    </message>
    <message>
      <source>Notes</source>
      <translation>Notas</translation>
    </message>
    <message>
      <source>Nothing could be downloaded from {} ({}). Check the connection and the proxy under Settings &gt; Options &gt; Network, or install from a folder of wheels.</source>
      <translation>No se pudo descargar nada de {} ({}). Compruebe la conexión y el proxy en Configuración &gt; Opciones &gt; Red, o instale desde una carpeta de paquetes.</translation>
    </message>
    <message>
      <source>Number of birds</source>
      <translation>Número de aves</translation>
    </message>
    <message>
      <source>Number of colonies</source>
      <translation>Número de colonias</translation>
    </message>
    <message>
      <source>Number of plots</source>
      <translation>Número de parcelas</translation>
    </message>
    <message>
      <source>Observer</source>
      <translation>Observador</translation>
    </message>
    <message>
      <source>Of a bird for 'motion', in square pixels.</source>
      <translation>De un ave para 'motion', en píxeles cuadrados.</translation>
    </message>
    <message>
      <source>OpenDroneMap poses</source>
      <translation>Poses de OpenDroneMap</translation>
    </message>
    <message>
      <source>Or a folder of videos or frames</source>
      <translation>O una carpeta de vídeos o fotogramas</translation>
    </message>
    <message>
      <source>Or the address of a live stream</source>
      <translation>O la dirección de una transmisión en directo</translation>
    </message>
    <message>
      <source>Orthomosaic</source>
      <translation>Ortomosaico</translation>
    </message>
    <message>
      <source>Orthomosaics, plain images, or a folder of them.</source>
      <translation>Ortomosaicos, imágenes simples o una carpeta que los contenga.</translation>
    </message>
    <message>
      <source>Orthomosaics, plain images, videos, or a folder of them.</source>
      <translation>Ortomosaicos, imágenes simples, vídeos o una carpeta que los contenga.</translation>
    </message>
    <message>
      <source>Other</source>
      <translation>Otras</translation>
    </message>
    <message>
      <source>Outline each species' colonies, and map the birds' density.

Each outline has its count, area, density and nearest-neighbour distance, in true metres. Scattered birds, flying birds and rejected ones make no colony.</source>
      <translation>Delimita las colonias de cada especie y cartografía la densidad de aves.

Cada contorno tiene su conteo, área, densidad y distancia al vecino más próximo, en metros reales. Las aves dispersas, en vuelo o rechazadas no forman colonia.</translation>
    </message>
    <message>
      <source>Outside complete areas, is every bird marked (complete) or only some (partial)? 'auto' takes boxes on plain images as complete, and all else as partial.</source>
      <translation>Fuera de las áreas completas, ¿están marcadas todas las aves (completo) o solo algunas (parcial)? 'auto' toma los recuadros de imágenes simples como completos y lo demás como parcial.</translation>
    </message>
    <message>
      <source>Outside the zones</source>
      <translation>Fuera de las zonas</translation>
    </message>
    <message>
      <source>Oversampling</source>
      <translation>Sobremuestreo</translation>
    </message>
    <message>
      <source>Overwrite</source>
      <translation>Sobrescribir</translation>
    </message>
    <message>
      <source>Pack a survey, or a whole season, into one zip for an agency.

It holds shapefiles, a GeoPackage, KML, counts for Excel and as CSV, and a Darwin Core Archive. It needs the site and the date, unless the survey records them.</source>
      <translation>Empaqueta un censo, o toda una temporada, en un zip para un organismo.

Contiene shapefiles, un GeoPackage, KML, conteos para Excel y en CSV, y un Darwin Core Archive. Necesita el sitio y la fecha, salvo que consten en el censo.</translation>
    </message>
    <message>
      <source>Package index</source>
      <translation>Índice de paquetes</translation>
    </message>
    <message>
      <source>Page</source>
      <translation>Página</translation>
    </message>
    <message>
      <source>Page of plots</source>
      <translation>Página de gráficos</translation>
    </message>
    <message>
      <source>Pairs for each bird</source>
      <translation>Parejas por ave</translation>
    </message>
    <message>
      <source>Photos placed</source>
      <translation>Fotos situadas</translation>
    </message>
    <message>
      <source>Photos that could not be placed</source>
      <translation>Fotos que no pudieron situarse</translation>
    </message>
    <message>
      <source>Pictures in a step. Left empty, it suits the device.</source>
      <translation>Imágenes por paso. Si se deja vacío, se adapta al dispositivo.</translation>
    </message>
    <message>
      <source>Pixel size</source>
      <translation>Tamaño de píxel</translation>
    </message>
    <message>
      <source>Pixel size (cm)</source>
      <translation>Tamaño de píxel (cm)</translation>
    </message>
    <message>
      <source>Pixel size of a web layer, in cm</source>
      <translation>Tamaño de píxel de una capa web, en cm</translation>
    </message>
    <message>
      <source>Pixel values</source>
      <translation>Valores de píxel</translation>
    </message>
    <message>
      <source>Plan the next flight</source>
      <translation>Planificar el próximo vuelo</translation>
    </message>
    <message>
      <source>Plot of birds an hour</source>
      <translation>Gráfico de aves por hora</translation>
    </message>
    <message>
      <source>Plot {} of {}. Click birds that were missed, and reject or rename those that are wrong.</source>
      <translation>Parcela {} de {}. Haga clic en las aves omitidas, y rechace o renombre las erróneas.</translation>
    </message>
    <message>
      <source>Plots</source>
      <translation>Parcelas</translation>
    </message>
    <message>
      <source>Plots of open ground</source>
      <translation>Parcelas de terreno abierto</translation>
    </message>
    <message>
      <source>Plots spread evenly over the survey, which find flocks that were missed whole. Left empty, it is 60 to 200.</source>
      <translation>Parcelas repartidas por todo el censo, que descubren bandos omitidos por completo. Si se deja vacío, de 60 a 200.</translation>
    </message>
    <message>
      <source>Point at any option to read about it.</source>
      <translation>Sitúe el puntero sobre una opción para leer su ayuda.</translation>
    </message>
    <message>
      <source>Points, boxes or areas that name birds. Birds named or rejected in the layer itself always count too.</source>
      <translation>Puntos, recuadros o áreas que identifican aves. Las aves identificadas o rechazadas en la propia capa también cuentan siempre.</translation>
    </message>
    <message>
      <source>Polygons in which every bird is labelled. Left empty, they are the labels' 'complete_areas' layer or checked plots.</source>
      <translation>Polígonos en los que todas las aves están etiquetadas. Si se deja vacío, la capa 'complete_areas' de las etiquetas o las parcelas comprobadas.</translation>
    </message>
    <message>
      <source>Polygons in which every bird is marked. Those whose 'split' field says 'test' are only scored.</source>
      <translation>Polígonos en los que todas las aves están marcadas. Aquellos cuyo campo 'split' dice 'test' solo se evalúan.</translation>
    </message>
    <message>
      <source>Polygons of the ground that was searched, for a layer that is not a survey GeoPackage.</source>
      <translation>Polígonos del terreno examinado, para una capa que no sea un GeoPackage de censo.</translation>
    </message>
    <message>
      <source>Polygons of the ground that was searched, for layers that are not survey GeoPackages. Give one for all surveys, or one for each.</source>
      <translation>Polígonos del terreno examinado, para capas que no sean GeoPackages de censo. Indique uno para todos los censos, o uno para cada uno.</translation>
    </message>
    <message>
      <source>Polygons to count in, such as islands or colonies, in any CRS.</source>
      <translation>Polígonos en los que contar, como islas o colonias, en cualquier SRC.</translation>
    </message>
    <message>
      <source>Precision</source>
      <translation>Precisión</translation>
    </message>
    <message>
      <source>Preparing a private Python</source>
      <translation>Preparando un Python privado</translation>
    </message>
    <message>
      <source>Previous page</source>
      <translation>Página anterior</translation>
    </message>
    <message>
      <source>Previous plot</source>
      <translation>Parcela anterior</translation>
    </message>
    <message>
      <source>QGIS keeps them out of its log and history.</source>
      <translation>QGIS no los guarda en su registro ni en su historial.</translation>
    </message>
    <message>
      <source>QGIS would log a password in the address. Give it under the advanced parameters instead.</source>
      <translation>QGIS registraría una contraseña incluida en la dirección. Indíquela en los parámetros avanzados.</translation>
    </message>
    <message>
      <source>Quick mosaic</source>
      <translation>Mosaico rápido</translation>
    </message>
    <message>
      <source>RGB</source>
      <translation>RGB</translation>
    </message>
    <message>
      <source>Random seed</source>
      <translation>Semilla aleatoria</translation>
    </message>
    <message>
      <source>Rare species</source>
      <translation>Especies raras</translation>
    </message>
    <message>
      <source>Recall</source>
      <translation>Exhaustividad</translation>
    </message>
    <message>
      <source>Reconnect for</source>
      <translation>Reconectar durante</translation>
    </message>
    <message>
      <source>Red, green and blue bands</source>
      <translation>Bandas roja, verde y azul</translation>
    </message>
    <message>
      <source>Reject (X)</source>
      <translation>Rechazar (X)</translation>
    </message>
    <message>
      <source>Reject birds</source>
      <translation>Rechazar aves</translation>
    </message>
    <message>
      <source>Rejected</source>
      <translation>Rechazadas</translation>
    </message>
    <message>
      <source>Rejected, not counted</source>
      <translation>Rechazadas, no contadas</translation>
    </message>
    <message>
      <source>Remove</source>
      <translation>Eliminar</translation>
    </message>
    <message>
      <source>Remove the engine? Your results stay, and you can install it again at any time.</source>
      <translation>¿Eliminar el motor? Sus resultados se conservan y puede instalarlo de nuevo cuando quiera.</translation>
    </message>
    <message>
      <source>Remove this model</source>
      <translation>Quitar este modelo</translation>
    </message>
    <message>
      <source>Replace the output if it exists.</source>
      <translation>Reemplaza la salida si ya existe.</translation>
    </message>
    <message>
      <source>Report</source>
      <translation>Informe</translation>
    </message>
    <message>
      <source>Report as PDF</source>
      <translation>Informe en PDF</translation>
    </message>
    <message>
      <source>Review</source>
      <translation>Revisar</translation>
    </message>
    <message>
      <source>Review birds</source>
      <translation>Revisar aves</translation>
    </message>
    <message>
      <source>Review the {:,} birds of rare species</source>
      <translation>Revisar las {:,} aves de especies raras</translation>
    </message>
    <message>
      <source>Reviewed</source>
      <translation>Revisadas</translation>
    </message>
    <message>
      <source>Revision</source>
      <translation>Revisión</translation>
    </message>
    <message>
      <source>Run a real inference, and print the versions, the device and its speed.</source>
      <translation>Ejecuta una inferencia real y muestra las versiones, el dispositivo y su velocidad.</translation>
    </message>
    <message>
      <source>Running on a Dask cluster</source>
      <translation>Ejecución en un clúster Dask</translation>
    </message>
    <message>
      <source>Save as</source>
      <translation>Guardar como</translation>
    </message>
    <message>
      <source>Save the edits</source>
      <translation>Guardar los cambios</translation>
    </message>
    <message>
      <source>Save the table</source>
      <translation>Guardar la tabla</translation>
    </message>
    <message>
      <source>Save what was learnt, to name the birds of the next survey as they are detected.</source>
      <translation>Guarda lo aprendido, para identificar las aves del próximo censo al detectarlas.</translation>
    </message>
    <message>
      <source>Saving the imagery of '{}' as {}</source>
      <translation>Guardando las imágenes de '{}' como {}</translation>
    </message>
    <message>
      <source>Score</source>
      <translation>Puntuación</translation>
    </message>
    <message>
      <source>Score only the areas or images whose 'split' field says this, such as test.</source>
      <translation>Evalúa solo las áreas o imágenes cuyo campo 'split' diga esto, como test.</translation>
    </message>
    <message>
      <source>Score threshold</source>
      <translation>Umbral de puntuación</translation>
    </message>
    <message>
      <source>Search only inside these polygons, in any CRS.</source>
      <translation>Busca solo dentro de estos polígonos, en cualquier SRC.</translation>
    </message>
    <message>
      <source>Search only this extent</source>
      <translation>Buscar solo en esta extensión</translation>
    </message>
    <message>
      <source>Search trials</source>
      <translation>Ensayos de búsqueda</translation>
    </message>
    <message>
      <source>Seconds watched</source>
      <translation>Segundos observados</translation>
    </message>
    <message>
      <source>Seen</source>
      <translation>Vistas</translation>
    </message>
    <message>
      <source>Selected on the map</source>
      <translation>Seleccionadas en el mapa</translation>
    </message>
    <message>
      <source>Sensitive species</source>
      <translation>Especies sensibles</translation>
    </message>
    <message>
      <source>Sensitive species are placed only to a square of this size.</source>
      <translation>Las especies sensibles solo se sitúan en un cuadrado de este tamaño.</translation>
    </message>
    <message>
      <source>Separate several with a semicolon.</source>
      <translation>Separe varios con punto y coma.</translation>
    </message>
    <message>
      <source>Set up</source>
      <translation>Configurar</translation>
    </message>
    <message>
      <source>Set up the engine</source>
      <translation>Configurar el motor</translation>
    </message>
    <message>
      <source>Set-up did not succeed.</source>
      <translation>La configuración ha fallado.</translation>
    </message>
    <message>
      <source>Simulated colony</source>
      <translation>Colonia simulada</translation>
    </message>
    <message>
      <source>Site</source>
      <translation>Sitio</translation>
    </message>
    <message>
      <source>Smallest area</source>
      <translation>Área mínima</translation>
    </message>
    <message>
      <source>Smallest colony</source>
      <translation>Colonia más pequeña</translation>
    </message>
    <message>
      <source>Some of {} is in use. Close QGIS, and delete that folder.</source>
      <translation>Parte de {} está en uso. Cierre QGIS y elimine esa carpeta.</translation>
    </message>
    <message>
      <source>Species</source>
      <translation>Especies</translation>
    </message>
    <message>
      <source>Species changed in {} checked plots. Check them again.</source>
      <translation>Han cambiado especies en {} parcelas comprobadas. Compruébelas de nuevo.</translation>
    </message>
    <message>
      <source>Species classifier</source>
      <translation>Clasificador de especies</translation>
    </message>
    <message>
      <source>Species confidence</source>
      <translation>Confianza en la especie</translation>
    </message>
    <message>
      <source>Species field</source>
      <translation>Campo de especie</translation>
    </message>
    <message>
      <source>Species field of the labels</source>
      <translation>Campo de especie de las etiquetas</translation>
    </message>
    <message>
      <source>Species list</source>
      <translation>Lista de especies</translation>
    </message>
    <message>
      <source>Species looked for</source>
      <translation>Especies buscadas</translation>
    </message>
    <message>
      <source>Species table</source>
      <translation>Tabla de especies</translation>
    </message>
    <message>
      <source>Species whose positions are hidden, or 'all'.</source>
      <translation>Especies cuyas posiciones se ocultan, o 'all'.</translation>
    </message>
    <message>
      <source>Species with fewer labels become 'Other'.</source>
      <translation>Las especies con menos etiquetas pasan a 'Other'.</translation>
    </message>
    <message>
      <source>Split</source>
      <translation>Partición</translation>
    </message>
    <message>
      <source>Start time</source>
      <translation>Hora de inicio</translation>
    </message>
    <message>
      <source>Starting model</source>
      <translation>Modelo de partida</translation>
    </message>
    <message>
      <source>Starting weights</source>
      <translation>Pesos de partida</translation>
    </message>
    <message>
      <source>Steps</source>
      <translation>Pasos</translation>
    </message>
    <message>
      <source>Stop after this many seconds of each video or stream.</source>
      <translation>Se detiene tras este número de segundos de cada vídeo o transmisión.</translation>
    </message>
    <message>
      <source>Stream's user name and password</source>
      <translation>Usuario y contraseña de la transmisión</translation>
    </message>
    <message>
      <source>Stretches and files skipped</source>
      <translation>Tramos y archivos omitidos</translation>
    </message>
    <message>
      <source>Such as 45cm or 30px. Left empty, it is measured at the labels.</source>
      <translation>Como 45cm o 30px. Si se deja vacío, se mide en las etiquetas.</translation>
    </message>
    <message>
      <source>Such as rtsp://camera/live. Cancel ends the watch, and keeps its files.</source>
      <translation>Como rtsp://camera/live. Cancelar termina la observación y conserva sus archivos.</translation>
    </message>
    <message>
      <source>Survey GeoPackages, or any layers with a point for each bird. Several make a season.</source>
      <translation>GeoPackages de censo, o cualquier capa con un punto por ave. Varios forman una temporada.</translation>
    </message>
    <message>
      <source>Table of photos</source>
      <translation>Tabla de fotos</translation>
    </message>
    <message>
      <source>Take-off height, in metres</source>
      <translation>Altura de despegue, en metros</translation>
    </message>
    <message>
      <source>Target CRS</source>
      <translation>SRC de destino</translation>
    </message>
    <message>
      <source>Teach a model your birds, from points or boxes.

About 100 points are a good start. For the best model and a true score, draw a few polygons, with birds and without, mark every bird inside them, and give them as complete areas. Elsewhere, unmarked birds do no harm. Species are learnt from the labels' species field. A run that is stopped carries on when it is started again.</source>
      <translation>Enseñe sus aves a un modelo, con puntos o recuadros.

Unos 100 puntos son un buen comienzo. Para obtener el mejor modelo y una evaluación fiel, dibuje algunos polígonos, con aves y sin ellas, marque todas las aves de su interior e indíquelos como áreas completas. En el resto, las aves sin marcar no perjudican. Las especies se aprenden del campo de especie de las etiquetas. Una ejecución detenida continúa al iniciarla de nuevo.</translation>
    </message>
    <message>
      <source>Terrain model</source>
      <translation>Modelo del terreno</translation>
    </message>
    <message>
      <source>Test and update</source>
      <translation>Probar y actualizar</translation>
    </message>
    <message>
      <source>Testing the engine</source>
      <translation>Probando el motor</translation>
    </message>
    <message>
      <source>That extent of '{}' is too large to download. Zoom in, or set a larger pixel size.</source>
      <translation>Esa extensión de '{}' es demasiado grande para descargarla. Acerque el mapa o aumente el tamaño de píxel.</translation>
    </message>
    <message>
      <source>That is outside the plot. A bird on the line belongs where its middle is.</source>
      <translation>Eso está fuera de la parcela. Un ave sobre la línea pertenece al lado donde está su centro.</translation>
    </message>
    <message>
      <source>That login has no user name. Choose one of the kind 'Basic authentication'.</source>
      <translation>Esas credenciales no tienen nombre de usuario. Elija unas del tipo 'Autenticación básica'.</translation>
    </message>
    <message>
      <source>The CRS of the shapefiles and the GeoPackage. Left empty, it is the birds' own.</source>
      <translation>El SRC de los shapefiles y del GeoPackage. Si se deja vacío, el de las aves.</translation>
    </message>
    <message>
      <source>The ONNX file to write. Its report goes beside it.</source>
      <translation>El archivo ONNX que se escribirá. Su informe va junto a él.</translation>
    </message>
    <message>
      <source>The Python chosen for the engine, {}, does not exist.</source>
      <translation>El Python elegido para el motor, {}, no existe.</translation>
    </message>
    <message>
      <source>The address of a Dask cluster whose workers can read the imagery.</source>
      <translation>La dirección de un clúster Dask cuyos nodos puedan leer las imágenes.</translation>
    </message>
    <message>
      <source>The address of your organisation's mirror of PyPI. Left empty, pip's settings are followed.</source>
      <translation>La dirección del espejo de PyPI de su organización. Si se deja vacío, se sigue la configuración de pip.</translation>
    </message>
    <message>
      <source>The cameras that OpenDroneMap solved: its shots.geojson or reconstruction.json.</source>
      <translation>Las cámaras que calculó OpenDroneMap: su shots.geojson o reconstruction.json.</translation>
    </message>
    <message>
      <source>The checked plots, if they are not in the birds' own GeoPackage.</source>
      <translation>Las parcelas comprobadas, si no están en el GeoPackage de las aves.</translation>
    </message>
    <message>
      <source>The day of the flight, as YYYY-MM-DD, kept with the survey.</source>
      <translation>El día del vuelo, como AAAA-MM-DD, que se guarda con el censo.</translation>
    </message>
    <message>
      <source>The day of the flight, as YYYY-MM-DD. Give one for all surveys, or one for each.</source>
      <translation>El día del vuelo, como AAAA-MM-DD. Indique uno para todos los censos, o uno para cada uno.</translation>
    </message>
    <message>
      <source>The detections as labels, to correct and train on.</source>
      <translation>Las detecciones como etiquetas, para corregirlas y entrenar con ellas.</translation>
    </message>
    <message>
      <source>The download of the installer, uv, is damaged. Try again.</source>
      <translation>La descarga del instalador, uv, está dañada. Inténtelo de nuevo.</translation>
    </message>
    <message>
      <source>The drone's photos as they come off its card, subfolders too.</source>
      <translation>Las fotos del dron tal como salen de su tarjeta, incluidas las subcarpetas.</translation>
    </message>
    <message>
      <source>The earlier survey, or any layer of birds.</source>
      <translation>El censo anterior, o cualquier capa de aves.</translation>
    </message>
    <message>
      <source>The edits could not be saved, and are still in the layer. The cause: {}</source>
      <translation>No se pudieron guardar los cambios, que siguen en la capa. La causa: {}</translation>
    </message>
    <message>
      <source>The engine could not be installed from that folder. It needs every wheel, and an installed Python.</source>
      <translation>No se pudo instalar el motor desde esa carpeta. Necesita todos los paquetes y un Python instalado.</translation>
    </message>
    <message>
      <source>The engine could not be installed. Check the connection and the free disk space, and retry.</source>
      <translation>No se pudo instalar el motor. Compruebe la conexión y el espacio libre en disco, y reinténtelo.</translation>
    </message>
    <message>
      <source>The engine failed its test, and is being installed again.</source>
      <translation>El motor no superó su prueba y se está instalando de nuevo.</translation>
    </message>
    <message>
      <source>The engine has been removed.</source>
      <translation>El motor se ha eliminado.</translation>
    </message>
    <message>
      <source>The engine is already being set up. Wait for that to end.</source>
      <translation>El motor ya se está configurando. Espere a que termine.</translation>
    </message>
    <message>
      <source>The engine is ready.</source>
      <translation>El motor está listo.</translation>
    </message>
    <message>
      <source>The engine stopped unexpectedly ({}). If that happens again, it may need a repair.</source>
      <translation>El motor se detuvo inesperadamente ({}). Si vuelve a ocurrir, puede necesitar una reparación.</translation>
    </message>
    <message>
      <source>The engine's Python</source>
      <translation>Python del motor</translation>
    </message>
    <message>
      <source>The engine's folder</source>
      <translation>Carpeta del motor</translation>
    </message>
    <message>
      <source>The extent and the area of interest do not overlap. Leave one of them empty.</source>
      <translation>La extensión y el área de interés no se solapan. Deje vacía una de las dos.</translation>
    </message>
    <message>
      <source>The extent has no area or no CRS. Take it from the map, or leave it empty.</source>
      <translation>La extensión no tiene superficie o no tiene SRC. Tómela del mapa o déjela vacía.</translation>
    </message>
    <message>
      <source>The extent lies outside the layer. Move the map to the imagery.</source>
      <translation>La extensión queda fuera de la capa. Mueva el mapa hasta las imágenes.</translation>
    </message>
    <message>
      <source>The field that names each zone. Left empty, it is the one called 'zone' or 'name'.</source>
      <translation>El campo que nombra cada zona. Si se deja vacío, el llamado 'zone' o 'name'.</translation>
    </message>
    <message>
      <source>The field that names the species. Left empty, it is the one called 'species' or 'label'.</source>
      <translation>El campo que nombra la especie. Si se deja vacío, el llamado 'species' o 'label'.</translation>
    </message>
    <message>
      <source>The frames a second that were taken. Left empty, each frame's own time is used.</source>
      <translation>Los fotogramas por segundo que se grabaron. Si se deja vacío, se usa el tiempo propio de cada fotograma.</translation>
    </message>
    <message>
      <source>The ground size of a pixel that the model was trained on. Imagery is resampled to it.</source>
      <translation>El tamaño en el terreno del píxel con el que se entrenó el modelo. Las imágenes se remuestrean a él.</translation>
    </message>
    <message>
      <source>The imagery '{}' cannot be found. Choose a raster layer or a file.</source>
      <translation>No se encuentran las imágenes '{}'. Elija una capa ráster o un archivo.</translation>
    </message>
    <message>
      <source>The imagery is missing. Add it to the project, or locate it.</source>
      <translation>Faltan las imágenes. Añádalas al proyecto o localícelas.</translation>
    </message>
    <message>
      <source>The imagery is no longer at {}.</source>
      <translation>Las imágenes ya no están en {}.</translation>
    </message>
    <message>
      <source>The imagery of '{}' could not be saved. Check that it shows on the map, and try again.</source>
      <translation>No se pudieron guardar las imágenes de '{}'. Compruebe que se ven en el mapa e inténtelo de nuevo.</translation>
    </message>
    <message>
      <source>The intersection over union that a match needs. Left empty, it is 0.5.</source>
      <translation>La intersección sobre la unión que necesita un emparejamiento. Si se deja vacío, 0.5.</translation>
    </message>
    <message>
      <source>The later survey. Give several for a trend.</source>
      <translation>El censo posterior. Indique varios para obtener una tendencia.</translation>
    </message>
    <message>
      <source>The layer '{}' of {} is being edited. Save or discard the edits, then run again.</source>
      <translation>La capa '{}' de {} se está editando. Guarde o descarte los cambios y ejecute de nuevo.</translation>
    </message>
    <message>
      <source>The layer cannot be edited. Save a copy of it in a folder that you can write to.</source>
      <translation>La capa no se puede editar. Guarde una copia en una carpeta en la que pueda escribir.</translation>
    </message>
    <message>
      <source>The layer's filter hides birds that a count needs.</source>
      <translation>El filtro de la capa oculta aves que el conteo necesita.</translation>
    </message>
    <message>
      <source>The length of a typical bird in the images that the model was trained on.</source>
      <translation>La longitud de un ave típica en las imágenes con las que se entrenó el modelo.</translation>
    </message>
    <message>
      <source>The length of a typical bird seen from above, such as 45cm or 30px. Left empty, it is found from the imagery.</source>
      <translation>La longitud de un ave típica vista desde arriba, como 45cm o 30px. Si se deja vacío, se deduce de las imágenes.</translation>
    </message>
    <message>
      <source>The local time of the flight, as HH:MM. Give one for all surveys, or one for each.</source>
      <translation>La hora local del vuelo, como HH:MM. Indique una para todos los censos, o una para cada uno.</translation>
    </message>
    <message>
      <source>The map shows no imagery. Add an orthomosaic, and zoom to some birds.</source>
      <translation>El mapa no muestra imágenes. Añada un ortomosaico y acérquese a algunas aves.</translation>
    </message>
    <message>
      <source>The method that a model for video is taught. Left empty, it is 'temporal'. A folder of frames needs it.</source>
      <translation>El método que se enseña a un modelo para vídeo. Si se deja vacío, 'temporal'. Una carpeta de fotogramas lo necesita.</translation>
    </message>
    <message>
      <source>The model that found the birds. Left empty, it is the one that the survey names.</source>
      <translation>El modelo que encontró las aves. Si se deja vacío, el que consta en el censo.</translation>
    </message>
    <message>
      <source>The model's threshold: detections from this score up are birds.</source>
      <translation>El umbral del modelo: las detecciones a partir de esta puntuación son aves.</translation>
    </message>
    <message>
      <source>The names in the model's order, separated by commas, or a text file with one a line. Left empty, they are the model's own.</source>
      <translation>Los nombres en el orden del modelo, separados por comas, o un archivo de texto con uno por línea. Si se deja vacío, los del propio modelo.</translation>
    </message>
    <message>
      <source>The new engine failed its test ({}), so it was not kept. See 'If it fails' in the help.</source>
      <translation>El nuevo motor no superó su prueba ({}), así que no se conservó. Vea 'If it fails' en la ayuda.</translation>
    </message>
    <message>
      <source>The number of groups that the birds are sorted into by their looks.</source>
      <translation>El número de grupos en que se reparten las aves según su aspecto.</translation>
    </message>
    <message>
      <source>The order in which an ONNX model takes red, green and blue.</source>
      <translation>El orden en que un modelo ONNX recibe el rojo, el verde y el azul.</translation>
    </message>
    <message>
      <source>The orthomosaic that the birds were found in. Left empty, it is the one that the survey names.</source>
      <translation>El ortomosaico en el que se encontraron las aves. Si se deja vacío, el que consta en el censo.</translation>
    </message>
    <message>
      <source>The page of accuracy figures. Left empty, it goes beside the model.</source>
      <translation>La página con las cifras de exactitud. Si se deja vacío, va junto al modelo.</translation>
    </message>
    <message>
      <source>The pixels that neighbouring windows share: more than a bird's length. Left empty, it suits the model.</source>
      <translation>Los píxeles que comparten las ventanas vecinas: más que la longitud de un ave. Si se deja vacío, se adapta al modelo.</translation>
    </message>
    <message>
      <source>The report, as a web page or a PDF.</source>
      <translation>El informe, como página web o PDF.</translation>
    </message>
    <message>
      <source>The result is temporary, and is lost when QGIS closes. Name a file to keep it.</source>
      <translation>El resultado es temporal y se pierde al cerrar QGIS. Indique un archivo para conservarlo.</translation>
    </message>
    <message>
      <source>The same as a picture.</source>
      <translation>Lo mismo, como imagen.</translation>
    </message>
    <message>
      <source>The same report as a PDF too.</source>
      <translation>El mismo informe también en PDF.</translation>
    </message>
    <message>
      <source>The same seed draws the same plots.</source>
      <translation>La misma semilla sortea las mismas parcelas.</translation>
    </message>
    <message>
      <source>The seconds to keep trying a stream that has dropped.</source>
      <translation>Los segundos durante los que se reintenta una transmisión que se ha cortado.</translation>
    </message>
    <message>
      <source>The selected birds have no species. Name them, or press Space again to leave them so.</source>
      <translation>Las aves seleccionadas no tienen especie. Identifíquelas, o pulse Espacio de nuevo para dejarlas así.</translation>
    </message>
    <message>
      <source>The share of the birds that the plots hold. Left empty, it is 5 %, or 500 birds if that is more.</source>
      <translation>La proporción de las aves que contienen las parcelas. Si se deja vacío, el 5 %, o 500 aves si son más.</translation>
    </message>
    <message>
      <source>The side of a plot of open ground. Left empty, it is 40 bird lengths.</source>
      <translation>El lado de una parcela de terreno abierto. Si se deja vacío, 40 longitudes de ave.</translation>
    </message>
    <message>
      <source>The side of the images that the model was trained on, in pixels.</source>
      <translation>El lado de las imágenes con las que se entrenó el modelo, en píxeles.</translation>
    </message>
    <message>
      <source>The side of the raster's cells. Left empty, it follows the birds' spacing.</source>
      <translation>El lado de las celdas del ráster. Si se deja vacío, depende del espaciado de las aves.</translation>
    </message>
    <message>
      <source>The side of the tiles for Faster R-CNN, RetinaNet and export, in pixels.</source>
      <translation>El lado de las teselas para Faster R-CNN, RetinaNet y la exportación, en píxeles.</translation>
    </message>
    <message>
      <source>The side of the windows that the model sees, in its pixels. Left empty, it suits the model.</source>
      <translation>El lado de las ventanas que ve el modelo, en sus píxeles. Si se deja vacío, se adapta al modelo.</translation>
    </message>
    <message>
      <source>The site's name, kept with the survey.</source>
      <translation>El nombre del sitio, que se guarda con el censo.</translation>
    </message>
    <message>
      <source>The site's name. Give one for all surveys, or one for each.</source>
      <translation>El nombre del sitio. Indique uno para todos los censos, o uno para cada uno.</translation>
    </message>
    <message>
      <source>The table says how many more plots would narrow each interval to this much either way.</source>
      <translation>La tabla indica cuántas parcelas más reducirían cada intervalo a este margen por cada lado.</translation>
    </message>
    <message>
      <source>The tables, maps and trend plot as a page. Left empty, it goes beside the result.</source>
      <translation>Las tablas, los mapas y el gráfico de tendencia en una página. Si se deja vacío, va junto al resultado.</translation>
    </message>
    <message>
      <source>The values that an ONNX model takes. 'auto' is what its layout usually takes.</source>
      <translation>Los valores que recibe un modelo ONNX. 'auto' es lo habitual en su formato.</translation>
    </message>
    <message>
      <source>The zip to send.</source>
      <translation>El zip que se enviará.</translation>
    </message>
    <message>
      <source>These species get a row, with a zero if none were seen.</source>
      <translation>Estas especies tienen una fila, con un cero si no se vio ninguna.</translation>
    </message>
    <message>
      <source>They hold no birds (empty), or are not scored (skip). 'auto' skips images, and takes frames as empty.</source>
      <translation>No contienen aves (vacío) o no se evalúan (omitir). 'auto' omite las imágenes y toma los fotogramas como vacíos.</translation>
    </message>
    <message>
      <source>This computer has no graphics card and driver for the device '{}'. Choose 'auto'.</source>
      <translation>Este equipo no tiene tarjeta gráfica y controlador para el dispositivo '{}'. Elija 'auto'.</translation>
    </message>
    <message>
      <source>This file has a layer of your own called 'plots'. Rename it first.</source>
      <translation>Este archivo tiene una capa suya llamada 'plots'. Cámbiele antes el nombre.</translation>
    </message>
    <message>
      <source>This layer is temporary, and would be lost with your review when QGIS closes. Save it first.</source>
      <translation>Esta capa es temporal y se perdería con su revisión al cerrar QGIS. Guárdela primero.</translation>
    </message>
    <message>
      <source>This tool needs an optional part of the engine: '{}'.</source>
      <translation>Esta herramienta necesita una parte opcional del motor: '{}'.</translation>
    </message>
    <message>
      <source>Tick 'Processing' under Plugins &gt; Manage and Install Plugins: it shows the tools' dialogs.</source>
      <translation>Marque 'Processing' en Complementos &gt; Administrar e instalar complementos: muestra los diálogos de las herramientas.</translation>
    </message>
    <message>
      <source>Tile format</source>
      <translation>Formato de las teselas</translation>
    </message>
    <message>
      <source>Tile overlap</source>
      <translation>Solape de las teselas</translation>
    </message>
    <message>
      <source>Tile size</source>
      <translation>Tamaño de tesela</translation>
    </message>
    <message>
      <source>Tiles</source>
      <translation>Teselas</translation>
    </message>
    <message>
      <source>Tiles only</source>
      <translation>Solo teselas</translation>
    </message>
    <message>
      <source>Time</source>
      <translation>Hora</translation>
    </message>
    <message>
      <source>To check</source>
      <translation>Por comprobar</translation>
    </message>
    <message>
      <source>Tracks</source>
      <translation>Trayectorias</translation>
    </message>
    <message>
      <source>Train a model</source>
      <translation>Entrenar un modelo</translation>
    </message>
    <message>
      <source>Train this many models, each validated on other ground, to vote together. They share the minutes.</source>
      <translation>Entrena este número de modelos, cada uno validado en otro terreno, para que voten juntos. Se reparten los minutos.</translation>
    </message>
    <message>
      <source>Trained model</source>
      <translation>Modelo entrenado</translation>
    </message>
    <message>
      <source>Trained on</source>
      <translation>Entrenado con</translation>
    </message>
    <message>
      <source>Training and importing models</source>
      <translation>Entrenar e importar modelos</translation>
    </message>
    <message>
      <source>Try a sample</source>
      <translation>Probar un ejemplo</translation>
    </message>
    <message>
      <source>Try again</source>
      <translation>Reintentar</translation>
    </message>
    <message>
      <source>Try this many learning rates and decays first, in half of the minutes.</source>
      <translation>Prueba primero este número de tasas de aprendizaje y decaimientos, en la mitad de los minutos.</translation>
    </message>
    <message>
      <source>Two boxes, of any classes, whose intersection over union is above this are one bird.</source>
      <translation>Dos recuadros, de cualquier clase, cuya intersección sobre la unión supere este valor son una sola ave.</translation>
    </message>
    <message>
      <source>Type a species or its code (N)</source>
      <translation>Escriba una especie o su código (N)</translation>
    </message>
    <message>
      <source>Uncorrected: no plots have been checked, so there is no interval.</source>
      <translation>Sin corregir: no se ha comprobado ninguna parcela, así que no hay intervalo.</translation>
    </message>
    <message>
      <source>Unidentified bird</source>
      <translation>Ave sin identificar</translation>
    </message>
    <message>
      <source>Unit</source>
      <translation>Unidad</translation>
    </message>
    <message>
      <source>Upper end of the 95 % interval</source>
      <translation>Límite superior del intervalo del 95 %</translation>
    </message>
    <message>
      <source>Use the files of this folder, and not the layer above.</source>
      <translation>Usa los archivos de esta carpeta, y no la capa de arriba.</translation>
    </message>
    <message>
      <source>Use the graphics card</source>
      <translation>Usar la tarjeta gráfica</translation>
    </message>
    <message>
      <source>Use the {}. Adds CUDA: about 2 GB.</source>
      <translation>Usar la {}. Añade CUDA: unos 2 GB.</translation>
    </message>
    <message>
      <source>Use this 35 mm equivalent in place of the photos' own.</source>
      <translation>Usa este equivalente en 35 mm en lugar del de las fotos.</translation>
    </message>
    <message>
      <source>Use this in place of the photos' own. Straight down is -90.</source>
      <translation>Usa este valor en lugar del de las fotos. En vertical hacia abajo es -90.</translation>
    </message>
    <message>
      <source>Video file</source>
      <translation>Archivo de vídeo</translation>
    </message>
    <message>
      <source>Video files, folders of them, folders of frames, or the address of one live stream.</source>
      <translation>Archivos de vídeo, carpetas de vídeos, carpetas de fotogramas o la dirección de una transmisión en directo.</translation>
    </message>
    <message>
      <source>Video method</source>
      <translation>Método de vídeo</translation>
    </message>
    <message>
      <source>Videos</source>
      <translation>Vídeos</translation>
    </message>
    <message>
      <source>Voting</source>
      <translation>Votación</translation>
    </message>
    <message>
      <source>Wanted precision (%)</source>
      <translation>Precisión deseada (%)</translation>
    </message>
    <message>
      <source>Weather, tide, disturbance and the like. Give one for all surveys, or one for each.</source>
      <translation>Tiempo, marea, molestias y similares. Indique una nota para todos los censos, o una para cada uno.</translation>
    </message>
    <message>
      <source>Weight decay</source>
      <translation>Decaimiento de los pesos</translation>
    </message>
    <message>
      <source>West African seabirds</source>
      <translation>Aves marinas de África occidental</translation>
    </message>
    <message>
      <source>What Faster R-CNN or RetinaNet starts from. They are downloaded once.</source>
      <translation>El punto de partida de Faster R-CNN o RetinaNet. Se descargan una sola vez.</translation>
    </message>
    <message>
      <source>What the points stand for. Choose nests only if a person marked nests.</source>
      <translation>Lo que representan los puntos. Elija nidos solo si una persona marcó nidos.</translation>
    </message>
    <message>
      <source>When the first frame was taken, as YYYY-MM-DD HH:MM:SS. Left empty, it is read from each video's name or tags.</source>
      <translation>Cuándo se tomó el primer fotograma, como AAAA-MM-DD HH:MM:SS. Si se deja vacío, se lee del nombre o de los metadatos de cada vídeo.</translation>
    </message>
    <message>
      <source>Where it trains. 'auto' takes an NVIDIA GPU that works, or else the CPU.</source>
      <translation>Dónde se entrena. 'auto' usa una GPU NVIDIA que funcione o, si no, la CPU.</translation>
    </message>
    <message>
      <source>Where the birds go. A GeoPackage keeps the whole survey.</source>
      <translation>Dónde se guardan las aves. Un GeoPackage conserva todo el censo.</translation>
    </message>
    <message>
      <source>Where the birds go. A GeoPackage keeps the whole survey. Plain images need a CSV file.</source>
      <translation>Dónde se guardan las aves. Un GeoPackage conserva todo el censo. Las imágenes simples necesitan un archivo CSV.</translation>
    </message>
    <message>
      <source>Where the figures go. Beside a JSON file go the page and the layer, unless they are named.</source>
      <translation>Dónde se guardan las cifras. Junto a un archivo JSON van la página y la capa, salvo que se indiquen.</translation>
    </message>
    <message>
      <source>Where the model goes, with its card.</source>
      <translation>Dónde se guarda el modelo, con su ficha.</translation>
    </message>
    <message>
      <source>Where the model runs. 'auto' takes a GPU that works, or else the CPU.</source>
      <translation>Dónde se ejecuta el modelo. 'auto' usa una GPU que funcione o, si no, la CPU.</translation>
    </message>
    <message>
      <source>Where the named birds go. A GeoPackage keeps the whole survey.</source>
      <translation>Dónde se guardan las aves identificadas. Un GeoPackage conserva todo el censo.</translation>
    </message>
    <message>
      <source>Where the outlines go.</source>
      <translation>Dónde se guardan los contornos.</translation>
    </message>
    <message>
      <source>Who made the survey. Give one for all surveys, or one for each.</source>
      <translation>Quién hizo el censo. Indique uno para todos los censos, o uno para cada uno.</translation>
    </message>
    <message>
      <source>Whole survey</source>
      <translation>Todo el censo</translation>
    </message>
    <message>
      <source>With an NVIDIA graphics card it also downloads about 2 GB for CUDA, unless the device is 'cpu'.</source>
      <translation>Con una tarjeta gráfica NVIDIA descarga además unos 2 GB para CUDA, salvo que el dispositivo sea 'cpu'.</translation>
    </message>
    <message>
      <source>With several models, a bird needs one of them (affirmative), most (consensus) or all (unanimous).</source>
      <translation>Con varios modelos, un ave necesita a uno (afirmativa), a la mayoría (consenso) o a todos (unánime).</translation>
    </message>
    <message>
      <source>Working. You can use QGIS meanwhile.</source>
      <translation>Trabajando. Puede usar QGIS mientras tanto.</translation>
    </message>
    <message>
      <source>Worth labelling next</source>
      <translation>Las más útiles para etiquetar</translation>
    </message>
    <message>
      <source>Write a report</source>
      <translation>Redactar un informe</translation>
    </message>
    <message>
      <source>Write the report of a survey, or of a whole season, as one page or PDF.

It has a map, counts with their intervals, a chart, sample birds, how much was reviewed, and the methods.</source>
      <translation>Redacta el informe de un censo, o de toda una temporada, en una página o un PDF.

Incluye un mapa, conteos con sus intervalos, un gráfico, aves de muestra, cuánto se revisó y los métodos.</translation>
    </message>
    <message>
      <source>Write the tiles, and train nothing.</source>
      <translation>Escribe las teselas y no entrena nada.</translation>
    </message>
    <message>
      <source>YOLOv4's width</source>
      <translation>Anchura de YOLOv4</translation>
    </message>
    <message>
      <source>Your corrections stay, but the {} checked plots will no longer count. Draw new plots?</source>
      <translation>Sus correcciones se conservan, pero las {} parcelas comprobadas dejarán de contar. ¿Sortear nuevas parcelas?</translation>
    </message>
    <message>
      <source>Your own list</source>
      <translation>Su propia lista</translation>
    </message>
    <message>
      <source>Your own table of names and codes. The bundled lists are always used.</source>
      <translation>Su propia tabla de nombres y códigos. Las listas incluidas se usan siempre.</translation>
    </message>
    <message>
      <source>Zone</source>
      <translation>Zona</translation>
    </message>
    <message>
      <source>Zone name field</source>
      <translation>Campo del nombre de zona</translation>
    </message>
    <message>
      <source>Zones</source>
      <translation>Zonas</translation>
    </message>
    <message>
      <source>affirmative</source>
      <translation>afirmativa</translation>
    </message>
    <message>
      <source>auto</source>
      <translation>auto</translation>
    </message>
    <message>
      <source>bird,colony,count,census,survey,drone,wildlife</source>
      <translation>ave,pájaro,colonia,conteo,censo,dron,fauna</translation>
    </message>
    <message>
      <source>box</source>
      <translation>recuadro</translation>
    </message>
    <message>
      <source>centre</source>
      <translation>centro</translation>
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
      <translation>completo</translation>
    </message>
    <message>
      <source>consensus</source>
      <translation>consenso</translation>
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
      <translation>distancia</translation>
    </message>
    <message>
      <source>empty</source>
      <translation>vacío</translation>
    </message>
    <message>
      <source>exit status {}</source>
      <translation>código de salida {}</translation>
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
      <translation>individuos</translation>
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
      <translation>nidos</translation>
    </message>
    <message>
      <source>partial</source>
      <translation>parcial</translation>
    </message>
    <message>
      <source>pip's settings cannot be read. Correct that file: {}</source>
      <translation>No se puede leer la configuración de pip. Corrija ese archivo: {}</translation>
    </message>
    <message>
      <source>point</source>
      <translation>punto</translation>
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
      <translation>omitir</translation>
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
      <translation>unánime</translation>
    </message>
    <message>
      <source>up to {} a square metre</source>
      <translation>hasta {} por metro cuadrado</translation>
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
      <translation>{:,} aves contadas, {:,} revisadas. Puntuación mínima:</translation>
    </message>
    <message>
      <source>{:,} birds have a species. To do better, name those shown and run it again.</source>
      <translation>{:,} aves tienen especie. Para mejorar, identifique las mostradas y ejecútelo de nuevo.</translation>
    </message>
    <message>
      <source>{:,} to {:,} of {:,}</source>
      <translation>{:,} a {:,} de {:,}</translation>
    </message>
    <message>
      <source>{} (not validated)</source>
      <translation>{} (sin validar)</translation>
    </message>
    <message>
      <source>{} already exists. Choose a new name.</source>
      <translation>{} ya existe. Elija un nombre nuevo.</translation>
    </message>
    <message>
      <source>{} already holds a result. Choose another file, or tick 'Overwrite' under the advanced parameters to replace that result.</source>
      <translation>{} ya contiene un resultado. Elija otro archivo, o marque 'Sobrescribir' en los parámetros avanzados para reemplazar ese resultado.</translation>
    </message>
    <message>
      <source>{} birds found in this view. The layer is temporary: 'Detect birds' searches it all and saves.</source>
      <translation>{} aves encontradas en esta vista. La capa es temporal: 'Detectar aves' lo examina todo y lo guarda.</translation>
    </message>
    <message>
      <source>{} birds found. This colony is a drawing: for your own imagery, choose 'Detect birds'.</source>
      <translation>{} aves encontradas. Esta colonia es un dibujo: para sus propias imágenes, elija 'Detectar aves'.</translation>
    </message>
    <message>
      <source>{} cannot run the engine ({}). Install Bird Detector's dependencies there, or clear 'Existing Python' and BIRD_DETECTOR_PYTHON to get a private engine.</source>
      <translation>{} no puede ejecutar el motor ({}). Instale allí las dependencias de Bird Detector, o vacíe 'Python existente' y BIRD_DETECTOR_PYTHON para obtener un motor privado.</translation>
    </message>
    <message>
      <source>{} could not be changed, so the result was kept as {}. The cause: {}</source>
      <translation>No se pudo modificar {}, así que el resultado se guardó como {}. La causa: {}</translation>
    </message>
    <message>
      <source>{} could not be written. The cause: {}</source>
      <translation>No se pudo escribir {}. La causa: {}</translation>
    </message>
    <message>
      <source>{} does not show the ground of these birds. Choose their imagery.</source>
      <translation>{} no muestra el terreno de estas aves. Elija sus imágenes.</translation>
    </message>
    <message>
      <source>{} has no wheel of the installer, uv, for this computer. Add one, or use another source.</source>
      <translation>{} no tiene ningún paquete del instalador, uv, para este equipo. Añada uno o use otra fuente.</translation>
    </message>
    <message>
      <source>{} holds a review: people have edited {:,} of its birds. Choose another file, or keep the review by choosing this one as 'Earlier review' in 'Detect birds'.</source>
      <translation>{} contiene una revisión: se han editado {:,} de sus aves. Elija otro archivo, o conserve la revisión eligiendo este como 'Revisión anterior' en 'Detectar aves'.</translation>
    </message>
    <message>
      <source>{} is not a GeoPackage that can be opened. Choose another file.</source>
      <translation>{} no es un GeoPackage que se pueda abrir. Elija otro archivo.</translation>
    </message>
    <message>
      <source>{} is read-only. Choose another file.</source>
      <translation>{} es de solo lectura. Elija otro archivo.</translation>
    </message>
    <message>
      <source>{} is read-only. Use another QGIS profile.</source>
      <translation>{} es de solo lectura. Use otro perfil de QGIS.</translation>
    </message>
    <message>
      <source>{} of {} plots are checked.</source>
      <translation>{} de {} parcelas están comprobadas.</translation>
    </message>
    <message>
      <source>{}: a whole folder instead</source>
      <translation>{}: una carpeta entera en su lugar</translation>
    </message>
    <message>
      <source>{}: more layers</source>
      <translation>{}: más capas</translation>
    </message>
  </context>
</TS>
